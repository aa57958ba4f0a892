"""A real `patternhall serve` in a child process, on loopback, to be stopped and started at will."""

import os
import re
import select
import signal
import subprocess
import sys
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

from patternhall.tools.harness.launcher import START_SECONDS, Child

SERVE = ("patternhall.cli", "serve")
_READY = re.compile(r"ready at http://[^\s:]+:(\d+)(?:\D+127\.0\.0\.1:(\d+)/metrics)?")
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class ServerFailed(Exception):
    pass


class PrivateServer:
    """A server in a child process.

    It keeps its data in `folder/data`, its log in `folder/server.log`, and its ports on restart.
    """

    def __init__(
        self, folder: Path, flags: Sequence[str] = (), module: Sequence[str] = SERVE
    ) -> None:
        self._module = module
        self.data = folder / "data"
        self.log = folder / "server.log"
        self.flags = list(flags)
        self.port = 0
        self.metrics_port = 0
        self.process: Child | None = None

    @property
    def http_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/ws"

    @property
    def pid(self) -> int:
        assert self.process is not None
        return self.process.pid

    def start(self) -> Self:
        """Returns once the server is ready. Raises ServerFailed with the end of its log."""
        command = [sys.executable, "-m", *self._module, "--data", str(self.data)]
        command += ["--port", str(self.port), "--metrics-port", str(self.metrics_port)]
        # The caller's own PATTERNHALL_ settings are meant for a real server, not for this one.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PATTERNHALL_")}
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = Child(
                [*command, *self.flags],
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment,
                text=True,
            )
        output = self.process.stdout
        assert output is not None
        listening = select.poll()  # `select` fails in a process with a thousand sockets.
        listening.register(output, select.POLLIN)
        spoke = listening.poll(START_SECONDS * 1000)
        ready = _READY.search(output.readline()) if spoke else None
        if ready is None:
            self.kill()
            raise ServerFailed(f"the server did not start: {self.log.read_text()[-2000:]}")
        self.port, self.metrics_port = int(ready[1]), int(ready[2])
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        """The exit status, or None if it was not running."""
        process, self.process = self.process, None
        return None if process is None else process.stop(how)

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def worker_pids(self) -> list[int]:
        """The pids of the server's children. Needs Linux's /proc."""
        assert self.process is not None
        return self.process.children()

    def metrics(self) -> dict[str, float]:
        """Each sample, under `name{label="value"}`, and summed under its bare name."""
        with _DIRECT.open(f"http://127.0.0.1:{self.metrics_port}/metrics", timeout=10) as reply:
            text = reply.read().decode()
        values: dict[str, float] = {}
        for family in text_string_to_metric_families(text):
            for name, labels, value, *_ in family.samples:
                values[name] = values.get(name, 0.0) + value
                if labels:
                    pairs = ",".join(f'{key}="{labels[key]}"' for key in sorted(labels))
                    values[f"{name}{{{pairs}}}"] = value
        return values

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
