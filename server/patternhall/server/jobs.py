"""The queue of AI jobs: who goes first, and what happens when a worker fails.

Quick turns go first, then slow turns, then aids; within a rank, the earliest deadline. A worker
is anything that can be sent a job and be killed.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import inf
from random import Random
from typing import Protocol

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.jobs import Answer, Failure, Job, Outcome, Task, Turn
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.base.metrics import Metrics
from patternhall.server.base.signal import Signal

QUICK_TURN, SLOW_TURN, AID = range(3)
QUICK_SECONDS = 0.05
ATTEMPTS = 3
OVERRUN_SECONDS = 2.0
"""Beyond its budget, before a worker counts as hung. A 5 s window still has time for a retry."""
PATIENCE_SECONDS = 60.0
"""For a worker to come free, before a job fails."""
UNCLOCKED_SECONDS = 30.0
MIN_BUDGET_MS = 20
MAX_AIDS = 500
"""Turns need no bound of their own: there is at most one for each AI seat in memory."""


class Worker(Protocol):
    def send(self, job: Job) -> None:
        """Report back later with `JobQueue.answered` or `JobQueue.lost`."""

    def kill(self) -> None: ...


class Supervisor(Protocol):
    """Whom workers report to: the queue, or on another machine the agent that lends them to it."""

    def ready(self, worker: Worker) -> None: ...

    def answered(self, worker: Worker, outcome: Outcome) -> None: ...

    def lost(self, worker: Worker) -> None: ...


@dataclass(slots=True, eq=False)
class QueuedJob:
    task: Task
    budget_ms: int
    rank: int
    due: float
    since: float
    done: Callable[[Answer | None], None]
    """Gets None if every attempt failed. Never called before `submit_…` returns."""
    attempts: int = 0
    wanted: bool = True


@dataclass(slots=True)
class Running:
    queued: QueuedJob
    job_id: int
    overruns_at: float


def no_worker() -> Refusal:
    return unavailable("no AI worker could answer")


class JobQueue:
    def __init__(self, clock: Clock, rng: Random, metrics: Metrics) -> None:
        self.clock, self._rng, self._metrics = clock, rng, metrics
        self._heap: list[tuple[int, float, int, QueuedJob]] = []
        # The jobs of the heap that are still wanted, oldest first.
        self._turns: dict[QueuedJob, None] = {}
        self._aids: dict[QueuedJob, None] = {}
        self._idle: list[Worker] = []
        self._running: dict[Worker, Running] = {}
        self._cost: dict[tuple[str, str], float] = {}
        self._numbers = count(1)
        self._borrowed: set[Worker] = set()
        self.alarm = Alarm(clock, self._sweep)
        self.enqueued: Signal[()] = Signal()
        self.borrowable = 0
        """Workers on other machines that could be borrowed."""

    @property
    def depth(self) -> int:
        return len(self._turns) + len(self._aids)

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def workers(self) -> int:
        return len(self._idle) + len(self._running) - len(self._borrowed) + self.borrowable

    @property
    def lag(self) -> float:
        """Seconds that the oldest waiting turn has waited."""
        return self.clock.now() - next(iter(self._turns)).since if self._turns else 0.0

    @property
    def takes_aids(self) -> bool:
        return len(self._aids) < MAX_AIDS

    def submit_turn(
        self, task: Turn, budget_ms: int, due: float, done: Callable[[Answer | None], None]
    ) -> QueuedJob:
        quick = self._cost.get((task.game, task.level), 0.0) < QUICK_SECONDS
        rank = QUICK_TURN if quick else SLOW_TURN
        return self._enqueue(QueuedJob(task, budget_ms, rank, due, self.clock.now(), done))

    def submit_aid(
        self, task: Task, budget_ms: int, done: Callable[[Answer | None], None]
    ) -> QueuedJob:
        return self._enqueue(QueuedJob(task, budget_ms, AID, inf, self.clock.now(), done))

    def cancel(self, queued: QueuedJob) -> None:
        """If a worker has it already, the answer is dropped."""
        queued.wanted = False
        self._waiting(queued).pop(queued, None)
        if len(self._heap) > 2 * self.depth:
            self._heap = [item for item in self._heap if item[-1].wanted]
            heapq.heapify(self._heap)
        self._dispatch()

    def ready(self, worker: Worker) -> None:
        self._idle.append(worker)
        self._dispatch()

    def borrow(self, worker: Worker) -> None:
        """A worker for one job only. Call while jobs are waiting."""
        self._borrowed.add(worker)
        self.ready(worker)

    def answered(self, worker: Worker, outcome: Outcome) -> None:
        running = self._running.get(worker)
        if running is None or running.job_id != outcome.id:
            return  # It overran, and its job has gone to another.
        del self._running[worker]
        queued, answer, seconds = running.queued, outcome.answer, outcome.cpu_us / 1e6
        self._metrics.ai_job_seconds.observe(seconds)
        if isinstance(task := queued.task, Turn):
            # A slowly fading maximum: one cheap move does not make a strong level look quick.
            kind = task.game, task.level
            self._cost[kind] = max(seconds, self._cost.get(kind, 0.0) * 0.98)
        if worker in self._borrowed:
            self._borrowed.remove(worker)
        else:
            self.ready(worker)
        if isinstance(answer, Failure):
            logs.warning("AI job failed", cause=answer.reason[:500])
            self._retry(queued)
        else:
            self._finish(queued, answer)

    def lost(self, worker: Worker) -> None:
        self._borrowed.discard(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        if running := self._running.pop(worker, None):
            self._retry(running.queued)
        self._dispatch()

    def _waiting(self, queued: QueuedJob) -> dict[QueuedJob, None]:
        return self._aids if queued.rank == AID else self._turns

    def _enqueue(self, queued: QueuedJob) -> QueuedJob:
        order = min(queued.due, queued.since + UNCLOCKED_SECONDS)
        heapq.heappush(self._heap, (queued.rank, order, next(self._numbers), queued))
        self._waiting(queued)[queued] = None
        self.alarm.ring_by(queued.since + PATIENCE_SECONDS)
        self.enqueued.emit()
        self._dispatch()
        return queued

    def _dispatch(self) -> None:
        while self._idle and self._heap:
            queued = heapq.heappop(self._heap)[-1]
            if queued.wanted:
                del self._waiting(queued)[queued]
                self._send(self._idle.pop(), queued)
        if not self._running and not self.depth:
            self.alarm.cancel()

    def _send(self, worker: Worker, queued: QueuedJob) -> None:
        now = self.clock.now()
        self._metrics.ai_wait_seconds.observe(now - queued.since)
        half_the_clock_ms = (queued.due - now) * 500
        budget_ms = int(max(MIN_BUDGET_MS, min(queued.budget_ms, half_the_clock_ms)))
        job = Job(next(self._numbers), queued.task, self._rng.getrandbits(48), budget_ms)
        running = Running(queued, job.id, now + budget_ms / 1000 + OVERRUN_SECONDS)
        queued.attempts += 1
        self._running[worker] = running
        self.alarm.ring_by(running.overruns_at)
        worker.send(job)

    def _retry(self, queued: QueuedJob) -> None:
        if queued.wanted and queued.attempts < ATTEMPTS:
            self._metrics.ai_retries.inc()
            queued.since = self.clock.now()
            self._enqueue(queued)
        else:
            self._finish(queued, None)

    def _finish(self, queued: QueuedJob, answer: Answer | None) -> None:
        if queued.wanted:
            self.cancel(queued)
            queued.done(answer)

    def _sweep(self) -> None:
        now = self.clock.now()
        for worker, running in list(self._running.items()):
            if running.overruns_at <= now:
                logs.warning("AI worker overran its job")
                self.lost(worker)
                worker.kill()
        for waiting in (self._turns, self._aids):
            while waiting and (oldest := next(iter(waiting))).since + PATIENCE_SECONDS <= now:
                self._finish(oldest, None)
            if waiting:
                self.alarm.ring_by(next(iter(waiting)).since + PATIENCE_SECONDS)
        for running in self._running.values():
            self.alarm.ring_by(running.overruns_at)
