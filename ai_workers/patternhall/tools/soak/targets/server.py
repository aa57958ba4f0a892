"""One server of the soak's own, in a temporary folder, and the faults that can be done to it."""

import asyncio
import secrets
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from random import Random
from typing import TypeVar

import psutil

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.harness.launcher import STOP_SECONDS
from patternhall.tools.harness.private_server import PrivateServer, ServerFailed
from patternhall.tools.reports.files import replace_file
from patternhall.tools.soak.server_log import ServerLog
from patternhall.tools.soak.targets.target import Fault, Gauges
from patternhall.tools.soak.violation import Violation

GAUGES = {
    "rooms": ("patternhall_rooms",),
    "timers": ("patternhall_timers",),
    "jobs": ("patternhall_ai_queue_depth", "patternhall_ai_jobs_running"),
    "connections": ("patternhall_connections",),
    "descriptors": ("process_open_fds",),
    "memory_bytes": ("process_resident_memory_bytes",),
}
"""The metrics that add up to each of `Gauges`."""
FREEZE_SECONDS = (0.5, 4.0)
SERVER_FREEZE_SECONDS = (4.0, 6.0)
"""Long enough to count as an outage (R4)."""
SEEDED = "patternhall.cli.seeded_serve"

Value = TypeVar("Value")


class ServerTarget:
    def __init__(self, time_scale: float, seed: int, flags: Sequence[str] = ()) -> None:
        self.faults = {
            "kill-worker": Fault(self._kill_worker),
            "freeze-worker": Fault(self._freeze_worker),
            "sigterm": Fault(partial(self._restart, signal.SIGTERM), outage=True),
            "sigkill": Fault(partial(self._restart, signal.SIGKILL), outage=True),
            "freeze-server": Fault(self._freeze, outage=True, play_after=2),
        }
        self._time_scale = time_scale
        self._folder = Path(tempfile.gettempdir(), f"patternhall-soak-{secrets.token_hex(8)}")
        flags = ["--unlimited", "--time-scale", str(time_scale), *flags]
        self._games = self._folder / "games"
        self._server = PrivateServer(self._folder, flags, (SEEDED, str(seed), str(self._games)))
        self._log = ServerLog(self._server.log)
        self._violations: list[Violation] = []
        self._changing = asyncio.Lock()

    async def start(self) -> float:
        self._folder.mkdir(mode=0o700)
        self._games.mkdir()
        await self._change(self._start)
        return self._time_scale

    async def stop(self) -> None:
        try:
            await self._change(partial(self._stop, signal.SIGTERM))
            self._violations += self._log.violations()
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def url(self, rng: Random) -> str:
        return self._server.url

    def assign(self, player_id: str, game: int) -> None:
        replace_file(self._games / player_id, str(game).encode())

    async def gauges(self) -> Gauges | None:
        if self._changing.locked():
            return None
        if (process := self._server.process) and process.poll() is not None:
            await self._restart(signal.SIGKILL)
        try:
            return read_gauges(await asyncio.to_thread(self._server.metrics))
        except (OSError, HTTPException):
            return None

    def violations(self) -> list[Violation]:
        found, self._violations = self._violations, []
        return found + self._log.violations()

    async def _change(self, change: Callable[[], Value]) -> Value:
        """Makes one change to the server at a time, and to its end even if cancelled.

        A thread cannot be called back.
        """
        async with self._changing:
            thread = asyncio.ensure_future(asyncio.to_thread(change))
            try:
                return await asyncio.shield(thread)
            except asyncio.CancelledError:
                await asyncio.gather(thread, return_exceptions=True)
                raise

    async def _restart(self, how: signal.Signals, rng: Random | None = None) -> None:
        def restart() -> None:
            self._stop(how)
            self._start()

        await self._change(restart)

    def _start(self) -> None:
        try:
            self._server.start()
        except ServerFailed as problem:
            raise CannotRun(str(problem)) from None

    def _stop(self, how: signal.Signals) -> None:
        process = self._server.process
        if process is None:
            return
        if process.poll() is not None:
            self._blame(f"the server ended by itself, with status {self._server.stop()}")
            return
        workers = _workers(self._server)
        status = self._server.stop(how)
        if how == signal.SIGTERM and status != 0:
            self._blame(f"after SIGTERM the server ended with status {status}, not 0")
        give_up_at = time.monotonic() + STOP_SECONDS
        while any(map(_lives, workers)) and time.monotonic() < give_up_at:
            time.sleep(0.01)
        for worker in filter(_lives, workers):
            self._blame("a worker outlived its server")
            _signal(worker, signal.SIGKILL)

    async def _kill_worker(self, rng: Random) -> None:
        if workers := _workers(self._server):
            _signal(rng.choice(workers), signal.SIGKILL)

    async def _freeze_worker(self, rng: Random) -> None:
        workers = _workers(self._server)
        for worker in rng.sample(workers, min(1, len(workers))):
            _signal(worker, signal.SIGSTOP)
            try:
                await asyncio.sleep(rng.uniform(*FREEZE_SECONDS))
            finally:
                _signal(worker, signal.SIGCONT)

    async def _freeze(self, rng: Random) -> None:
        async with self._changing:
            server = psutil.Process(self._server.pid)
            _signal(server, signal.SIGSTOP)
            try:
                await asyncio.sleep(rng.uniform(*SERVER_FREEZE_SECONDS))
            finally:
                _signal(server, signal.SIGCONT)

    def _blame(self, detail: str) -> None:
        self._violations.append(Violation("server", detail))


def read_gauges(metrics: dict[str, float]) -> Gauges:
    # Only Linux has the `process_` metrics.
    values = {"process_open_fds": 0.0, "process_resident_memory_bytes": 0.0} | metrics
    return Gauges(**{gauge: int(sum(values[m] for m in names)) for gauge, names in GAUGES.items()})


def _workers(server: PrivateServer) -> list[psutil.Process]:
    """Finds the server's worker processes.

    Unlike a pid, none of these can come to mean another process.
    """
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(server.pid).children() if server.process else []
    return []


def _lives(worker: psutil.Process) -> bool:
    """Tells whether a process still runs.

    In a container, nobody may ever collect an orphan that has ended.
    """
    with suppress(psutil.NoSuchProcess):
        return worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE
    return False


def _signal(worker: psutil.Process, how: signal.Signals) -> None:
    with suppress(psutil.NoSuchProcess):
        worker.send_signal(how)
