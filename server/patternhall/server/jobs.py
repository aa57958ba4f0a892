"""The queue of AI jobs: who goes first, and what happens when a worker fails.

Whatever a person waits for goes before the turns of rooms that nobody watches. Among equals,
addresses take fair turns, and then their players. A worker is anything that can be sent a job and
be killed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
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
from patternhall.server.limits.fair_queue import FairQueue
from patternhall.server.limits.payers import Payer

QUICK_SECONDS = 0.05
"""A turn that takes less goes before its address's other jobs."""
ATTEMPTS = 3
OVERRUN_SECONDS = 2.0
"""Beyond its budget, before a worker counts as hung. A 5 s window still has time for a retry."""
PATIENCE_SECONDS = 60.0
"""For a worker to come free, before a job fails."""
UNCLOCKED_SECONDS = 30.0
MIN_BUDGET_MS = 20
ROUND_MS = 1000
"""Budgets shrink so that each address's jobs would all be done in this time."""
MAX_AIDS = 5000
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
    payer: Payer
    queue: FairQueue["QueuedJob"]
    due: float
    since: float
    done: Callable[[Answer | None], None]
    """Gets None if every attempt failed. Never called before `submit_…` returns."""
    gone: Callable[[], bool] = lambda: False
    """Whether nobody would see the answer any more. It then gets None, and no worker."""
    is_aid: bool = False
    attempts: int = 0
    wanted: bool = True


@dataclass(slots=True)
class Running:
    queued: QueuedJob
    job_id: int
    hurried: bool
    overruns_at: float


def no_worker() -> Refusal:
    return unavailable("no AI worker could answer")


class JobQueue:
    def __init__(
        self, clock: Clock, rng: Random, metrics: Metrics, keeps_one_free: bool = True
    ) -> None:
        self.clock, self._rng, self._metrics = clock, rng, metrics
        self.seed_of: Callable[[Task], int] | None = None
        """Set only in the soak's own server, whose AI answers a position the same every time."""
        self._keeps_one_free = keeps_one_free
        self._for_people: FairQueue[QueuedJob] = FairQueue(clock)
        self._unwatched: FairQueue[QueuedJob] = FairQueue(clock)
        self._idle: list[Worker] = []
        self._running: dict[Worker, Running] = {}
        self._cost: dict[tuple[str, str, str], float] = {}
        self._numbers = count(1)
        self._borrowed: set[Worker] = set()
        self.alarm = Alarm(clock, self._sweep)
        self.enqueued: Signal[()] = Signal()
        self.borrowable = 0
        """Workers on other machines that could be borrowed."""

    @property
    def depth(self) -> int:
        return len(self._for_people) + len(self._unwatched)

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def workers(self) -> int:
        return len(self._idle) + len(self._running) - len(self._borrowed) + self.borrowable

    def lag(self, payer: Payer) -> float:
        """Seconds for which people, or this player, have had no worker. A backlog is no lag."""
        return self._for_people.lag(payer)

    def takes_aids(self, payer: Payer) -> bool:
        queue = self._for_people
        return len(queue) < MAX_AIDS or not queue.size(payer.address)

    def submit_turn(
        self,
        task: Turn,
        budget_ms: int,
        due: float,
        done: Callable[[Answer | None], None],
        payer: Payer,
        watched: bool = True,
    ) -> QueuedJob:
        queue = self._for_people if watched else self._unwatched
        return self._enqueue(QueuedJob(task, budget_ms, payer, queue, due, self.clock.now(), done))

    def submit_aid(
        self,
        task: Task,
        budget_ms: int,
        done: Callable[[Answer | None], None],
        payer: Payer,
        gone: Callable[[], bool] = lambda: False,
    ) -> QueuedJob:
        queue, now = self._for_people, self.clock.now()
        return self._enqueue(
            QueuedJob(task, budget_ms, payer, queue, inf, now, done, gone, is_aid=True)
        )

    def set_watched(self, queued: QueuedJob, watched: bool) -> None:
        """Move a waiting turn, because its room's first viewer has come or its last has gone."""
        queue = self._for_people if watched else self._unwatched
        if queue is not queued.queue and queued in queued.queue:
            queued.queue.discard(queued)
            queued.queue, queued.since = queue, self.clock.now()
            self._enqueue(queued)

    def cancel(self, queued: QueuedJob) -> None:
        """Withdraw a job. If a worker has it already, the answer is dropped."""
        queued.wanted = False
        queued.queue.discard(queued)
        self._dispatch()

    def ready(self, worker: Worker) -> None:
        self._idle.append(worker)
        self._dispatch()

    def borrow(self, worker: Worker) -> None:
        """Take on a worker for one job only. Call while jobs are waiting."""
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
            kind, fading = (task.game, task.mode, task.level), 1 if running.hurried else 0.98
            self._cost[kind] = max(seconds, self._cost.get(kind, 0.0) * fading)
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

    def _seconds(self, queued: QueuedJob) -> float:
        """What the job would take with its whole budget."""
        task, budget = queued.task, queued.budget_ms / 1000
        if not isinstance(task, Turn):
            return budget
        untried = budget if queued.is_aid else 0.0
        return min(budget, self._cost.get((task.game, task.mode, task.level), untried))

    def _enqueue(self, queued: QueuedJob) -> QueuedJob:
        order = queued.is_aid, min(queued.due, queued.since + UNCLOCKED_SECONDS)
        queued.queue.add(queued, queued.payer, order, self._seconds(queued) < QUICK_SECONDS)
        self.alarm.ring_by(queued.since + PATIENCE_SECONDS)
        self.enqueued.emit()
        self._dispatch()
        return queued

    def _dispatch(self) -> None:
        while self._idle and (queued := self._take()):
            queue = queued.queue
            # A borrowed worker cannot be left idle, so it gets the last job in any case.
            if queued.gone() and (self.depth or self._idle[-1] not in self._borrowed):
                queue.served(queued.payer.address, 0)
                self.clock.call_at(self.clock.now(), partial(self._finish, queued, None))
            else:
                budget_ms = self._budget_ms(queued, queue.size(queued.payer.address) + 1)
                seconds = min(self._seconds(queued), budget_ms / 1000)
                queue.served(queued.payer.address, max(seconds, 0.001))
                self._send(self._idle.pop(), queued, budget_ms)
        if not self._running and not self.depth:
            self.alarm.cancel()

    def _take(self) -> QueuedJob | None:
        queue = self._for_people or self._unwatched
        passed_over = self._passed_over(queue)
        return queue.take(but=passed_over) if queue.addresses > len(passed_over) else None

    def _passed_over(self, queue: FairQueue[QueuedJob]) -> set[str]:
        """The addresses that must not have the next worker.

        An address that has a worker gets the last free one only for a moment's work.
        """
        if not self._keeps_one_free or len(self._running) + 1 < self.workers or self._borrowed:
            return set()
        return {
            address
            for address in {running.queued.payer.address for running in self._running.values()}
            if (queued := queue.next_of(address))
            and self._seconds(queued) >= QUICK_SECONDS
            and self._budget_ms(queued, queue.size(address)) > QUICK_SECONDS * 1000
        }

    def _budget_ms(self, queued: QueuedJob, waiting: int) -> int:
        """The time that a job gets.

        It is less when the clock is short, and the less the more its address has asked for.
        """
        address, queue = queued.payer.address, queued.queue
        budget_ms = min(queued.budget_ms, (queued.due - self.clock.now()) * 500)
        running = sum(other.queued.payer.address == address for other in self._running.values())
        rivals = queue.addresses * (waiting + running)
        if rivals > 1:
            budget_ms = min(budget_ms, ROUND_MS * max(1, self.workers) / rivals)
        return int(max(MIN_BUDGET_MS, budget_ms))

    def _send(self, worker: Worker, queued: QueuedJob, budget_ms: int) -> None:
        now = self.clock.now()
        self._metrics.ai_wait_seconds.observe(now - queued.since)
        seed = self.seed_of(queued.task) if self.seed_of else self._rng.getrandbits(48)
        job = Job(next(self._numbers), queued.task, seed, budget_ms, timed=not self.seed_of)
        overruns_at = now + budget_ms / 1000 + OVERRUN_SECONDS
        running = Running(queued, job.id, budget_ms < queued.budget_ms, overruns_at)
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
        for waiting in (self._for_people, self._unwatched):
            while waiting and (oldest := next(iter(waiting))).since + PATIENCE_SECONDS <= now:
                self._finish(oldest, None)
            if waiting:
                self.alarm.ring_by(next(iter(waiting)).since + PATIENCE_SECONDS)
        for running in self._running.values():
            self.alarm.ring_by(running.overruns_at)
