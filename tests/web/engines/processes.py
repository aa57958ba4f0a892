"""What a browser runs in: a home of its own, no way out to the network, and a sure end."""

import os
import re
import signal
import socket
from contextlib import contextmanager, suppress

from patternhall.tools.harness.launcher import Child
from tests.support.wire import eventually


@contextmanager
def dead_end():
    """A port of ours that refuses every connection, to be a browser's proxy."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def running(command, home, **variables):
    """Gives its log. It inherits no proxy, display or bus, and all that it starts ends with it."""
    path = home / f"{command[0]}.log"
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **variables}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(home))
    with (
        path.open("wb") as log,
        Child(command, signal.SIGTERM, env=environment, stdout=log, stderr=log) as child,
    ):
        try:
            yield path
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGTERM)  # So that Xvfb gives its display back.
                child.stop()
                os.killpg(child.pid, signal.SIGKILL)


def said(log, pattern):
    """Waits for a line of the log, and returns the pattern's group."""
    return eventually(lambda: re.search(pattern, log.read_text(errors="replace"), re.MULTILINE))[1]
