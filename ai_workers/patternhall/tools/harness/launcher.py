"""Starting child processes that can never outlive us, and stopping them."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

START_SECONDS = 60
STOP_SECONDS = 20

_WATCHDOG = """
import os, signal, sys
group, how = map(int, sys.argv[1:])
os.read(0, 1)
os.killpg(group, signal.SIGCONT)
os.killpg(group, how)
"""


class Watchdog:
    """A process that waits on a pipe from us, and signals a process group when the pipe closes.

    It closes however we end, `kill -9` included. With no `group` the watchdog guards its own, for
    others to join. That group's id cannot go to a stranger before the watchdog is dismissed.
    """

    def __init__(self, group: int = 0, how: signal.Signals = signal.SIGKILL) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-ISc", _WATCHDOG, str(group), str(how.value)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self.group = group or self._process.pid

    def dismiss(self) -> None:
        with self._process:
            self._process.kill()


class Child(subprocess.Popen[Any]):
    """A process in a session of its own, with a watchdog. Leaving its `with` kills it.

    `if_orphaned` is the signal that its process group gets if we end without stopping it.
    """

    def __init__(
        self, command: Sequence[str], if_orphaned: signal.Signals = signal.SIGKILL, **options: Any
    ) -> None:
        options.setdefault("stdin", subprocess.DEVNULL)
        super().__init__(command, start_new_session=True, **options)
        self._watchdog = Watchdog(self.pid, if_orphaned)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Signal the process, and give its exit status.

        It is killed if it takes longer than STOP_SECONDS.
        """
        with self:
            self.send_signal(how)
            with suppress(subprocess.TimeoutExpired):
                self.wait(STOP_SECONDS)
        return self.wait()

    def children(self) -> list[int]:
        """The pids of its children. Needs Linux's /proc."""
        listed = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text()
        return [int(pid) for pid in listed.split()]

    def freeze(self) -> None:
        self._signal_with_children(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal_with_children(signal.SIGCONT)

    def _signal_with_children(self, how: signal.Signals) -> None:
        self.send_signal(how)  # First, so that a frozen parent starts no more children.
        for pid in self.children():
            with suppress(ProcessLookupError):
                os.kill(pid, how)

    def __exit__(self, *exception: Any) -> None:
        self.kill()
        self._watchdog.dismiss()
        super().__exit__(*exception)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
