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


class Employer(Protocol):
    """Whom workers report to: the queue, or on another machine the one who lends them to it."""

    def ready(self, worker: Worker) -> None: ...

    def answered(self, worker: Worker, outcome: Outcome) -> None: ...

    def lost(self, worker: Worker) -> None: ...


@dataclass(slots=True, eq=False)
class Ticket:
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
    ticket: Ticket
    job_id: int
    overruns_at: float


def no_worker() -> Refusal:
    return unavailable("no AI worker could answer")


class JobQueue:
    def __init__(self, clock: Clock, rng: Random, metrics: Metrics) -> None:
        self.clock, self._rng, self._metrics = clock, rng, metrics
        self._heap: list[tuple[int, float, int, Ticket]] = []
        # The tickets of the heap that are still wanted, oldest first.
        self._turns: dict[Ticket, None] = {}
        self._aids: dict[Ticket, None] = {}
        self._idle: list[Worker] = []
        self._running: dict[Worker, Running] = {}
        self._cost: dict[tuple[str, str], float] = {}
        self._numbers = count(1)
        self.alarm = Alarm(clock, self._sweep)

    @property
    def depth(self) -> int:
        return len(self._turns) + len(self._aids)

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def workers(self) -> int:
        return len(self._idle) + len(self._running)

    @property
    def lag(self) -> float:
        """Seconds that the oldest waiting turn has waited."""
        return self.clock.now() - next(iter(self._turns)).since if self._turns else 0.0

    @property
    def takes_aids(self) -> bool:
        return len(self._aids) < MAX_AIDS

    def submit_turn(
        self, task: Turn, budget_ms: int, due: float, done: Callable[[Answer | None], None]
    ) -> Ticket:
        quick = self._cost.get((task.game, task.level), 0.0) < QUICK_SECONDS
        rank = QUICK_TURN if quick else SLOW_TURN
        return self._enqueue(Ticket(task, budget_ms, rank, due, self.clock.now(), done))

    def submit_aid(
        self, task: Task, budget_ms: int, done: Callable[[Answer | None], None]
    ) -> Ticket:
        return self._enqueue(Ticket(task, budget_ms, AID, inf, self.clock.now(), done))

    def cancel(self, ticket: Ticket) -> None:
        """If a worker has it already, the answer is dropped."""
        ticket.wanted = False
        self._waiting(ticket).pop(ticket, None)
        if len(self._heap) > 2 * self.depth:
            self._heap = [item for item in self._heap if item[-1].wanted]
            heapq.heapify(self._heap)
        self._dispatch()

    def ready(self, worker: Worker) -> None:
        self._idle.append(worker)
        self._dispatch()

    def answered(self, worker: Worker, outcome: Outcome) -> None:
        running = self._running.get(worker)
        if running is None or running.job_id != outcome.id:
            return  # It overran, and its job has gone to another.
        del self._running[worker]
        ticket, answer, seconds = running.ticket, outcome.answer, outcome.cpu_us / 1e6
        self._metrics.ai_job_seconds.observe(seconds)
        if isinstance(task := ticket.task, Turn):
            # A slowly fading maximum: one cheap move does not make a strong level look quick.
            kind = task.game, task.level
            self._cost[kind] = max(seconds, self._cost.get(kind, 0.0) * 0.98)
        self.ready(worker)
        if isinstance(answer, Failure):
            logs.warning("AI job failed", cause=answer.reason[:500])
            self._retry(ticket)
        else:
            self._finish(ticket, answer)

    def lost(self, worker: Worker) -> None:
        if worker in self._idle:
            self._idle.remove(worker)
        if running := self._running.pop(worker, None):
            self._retry(running.ticket)
        self._dispatch()

    def _waiting(self, ticket: Ticket) -> dict[Ticket, None]:
        return self._aids if ticket.rank == AID else self._turns

    def _enqueue(self, ticket: Ticket) -> Ticket:
        order = min(ticket.due, ticket.since + UNCLOCKED_SECONDS)
        heapq.heappush(self._heap, (ticket.rank, order, next(self._numbers), ticket))
        self._waiting(ticket)[ticket] = None
        self.alarm.ring_by(ticket.since + PATIENCE_SECONDS)
        self._dispatch()
        return ticket

    def _dispatch(self) -> None:
        while self._idle and self._heap:
            ticket = heapq.heappop(self._heap)[-1]
            if ticket.wanted:
                del self._waiting(ticket)[ticket]
                self._send(self._idle.pop(), ticket)
        if not self._running and not self.depth:
            self.alarm.cancel()

    def _send(self, worker: Worker, ticket: Ticket) -> None:
        now = self.clock.now()
        self._metrics.ai_wait_seconds.observe(now - ticket.since)
        half_the_clock_ms = (ticket.due - now) * 500
        budget_ms = int(max(MIN_BUDGET_MS, min(ticket.budget_ms, half_the_clock_ms)))
        job = Job(next(self._numbers), ticket.task, self._rng.getrandbits(48), budget_ms)
        running = Running(ticket, job.id, now + budget_ms / 1000 + OVERRUN_SECONDS)
        ticket.attempts += 1
        self._running[worker] = running
        self.alarm.ring_by(running.overruns_at)
        worker.send(job)

    def _retry(self, ticket: Ticket) -> None:
        if ticket.wanted and ticket.attempts < ATTEMPTS:
            self._metrics.ai_retries.inc()
            ticket.since = self.clock.now()
            self._enqueue(ticket)
        else:
            self._finish(ticket, None)

    def _finish(self, ticket: Ticket, answer: Answer | None) -> None:
        if ticket.wanted:
            self.cancel(ticket)
            ticket.done(answer)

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
