"""Local AI workers: child processes on pipes, each replaced when it ends."""

import os
import sys
from contextlib import suppress
from typing import Any

import msgspec
from twisted.internet.defer import Deferred, DeferredList, succeed
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from patternhall.protocol.codec import encode
from patternhall.protocol.jobs import MAX_MESSAGE_BYTES, Job, decode_outcome
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.base import logs
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.load import PREFIX
from patternhall.server.jobs import Supervisor

COMMAND = (sys.executable, "-P", "-m", "patternhall.ai.worker")
START_SECONDS = 60
FIRST_BACKOFF_SECONDS = 0.1
MAX_BACKOFF_SECONDS = 10.0
STEADY_SECONDS = 10.0
"""A worker that answered a job, or lived this long, is replaced without delay."""


def default_count() -> int:
    """How many workers to start by default.

    It is at least two, so that one can take over the other's job at once.
    """
    return min(max((os.cpu_count() or 1) - 1, 2), 8)


class WorkerProcess(ProcessProtocol):
    """A `Worker` in a child process."""

    transport: Any

    def __init__(self, jobs: Supervisor) -> None:
        self._jobs = jobs
        self._buffer = b""
        self._killed = False
        self.has_answered = False
        self.ready: Deferred[None] = Deferred()
        self.ended: Deferred[str] = Deferred()

    def send(self, job: Job) -> None:
        message = encode(job)
        self.transport.write(len(message).to_bytes(4, "big") + message)

    def kill(self) -> None:
        self._killed = True
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")

    def kill_unless_ready(self) -> None:
        if not self.ready.called:
            self.kill()

    def outReceived(self, data: bytes) -> None:
        self._buffer += data
        while len(self._buffer) >= 4 and not self._killed:
            end = 4 + int.from_bytes(self._buffer[:4], "big")
            if end > MAX_MESSAGE_BYTES:
                self.kill()
            elif len(self._buffer) < end:
                return
            else:
                message, self._buffer = self._buffer[4:end], self._buffer[end:]
                self._received(message)

    def errReceived(self, data: bytes) -> None:
        logs.warning("AI worker wrote", text=data[:2000].decode(errors="replace"))

    def processExited(self, reason: Failure) -> None:
        self._killed = True
        self._jobs.lost(self)
        self.ended.callback(reason.getErrorMessage())

    def _received(self, message: bytes) -> None:
        if not self.ready.called:
            self.ready.callback(None)
            return self._jobs.ready(self)
        try:
            outcome = decode_outcome(message)
        except msgspec.DecodeError:
            return self.kill()
        self.has_answered = True
        return self._jobs.answered(self, outcome)


class WorkerPool:
    def __init__(self, reactor: Reactor, jobs: Supervisor, metrics: Metrics) -> None:
        self._reactor, self._jobs, self._metrics = reactor, jobs, metrics
        self._alive: list[WorkerProcess] = []
        self._stopping = False

    def start(self, count: int) -> Deferred[Any]:
        """Start the workers, and fire when one is ready or has failed.

        The rest of the server can then run.
        """
        for _ in range(count):
            self._spawn(0)
        news: list[Deferred[Any]] = [news for w in self._alive for news in (w.ready, w.ended)]
        return DeferredList(news, fireOnOneCallback=True) if news else succeed(None)

    def stop(self) -> Deferred[Any]:
        """Kill the workers, and fire when they have ended.

        Workers hold nothing, so there is nothing to wait for but their end.
        """
        self._stopping = True
        for worker in self._alive:
            worker.kill()
        return DeferredList([worker.ended for worker in self._alive])

    def _spawn(self, backoff: float) -> None:
        if self._stopping:
            return None
        worker, born = WorkerProcess(self._jobs), self._reactor.seconds()
        environment = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        environment["OPENBLAS_NUM_THREADS"] = "1"
        try:
            self._reactor.spawnProcess(worker, COMMAND[0], COMMAND, env=environment)
        except OSError as problem:
            return self._replace(str(problem), backoff, steady=False)
        self._alive.append(worker)
        too_slow = self._reactor.callLater(START_SECONDS, worker.kill_unless_ready)

        def ended(cause: str) -> None:
            self._alive.remove(worker)
            if too_slow.active():
                too_slow.cancel()
            steady = worker.has_answered or self._reactor.seconds() - born > STEADY_SECONDS
            self._replace(cause, backoff, steady)

        worker.ended.addCallback(ended)
        return None

    def _replace(self, cause: str, backoff: float, steady: bool) -> None:
        if not self._stopping:
            wait = (
                0 if steady else min(max(2 * backoff, FIRST_BACKOFF_SECONDS), MAX_BACKOFF_SECONDS)
            )
            self._metrics.worker_restarts.inc()
            logs.warning("AI worker ended", cause=cause, restart_seconds=wait)
            self._reactor.callLater(wait, self._spawn, wait)
