"""A node's job queue, which borrows from `patternhall worker` when its own workers are busy.

A loan is one process for one job. So any number of nodes share any number of workers, no job waits
at a busy worker, and the queue's own order and retries hold for all.
"""

from typing import TYPE_CHECKING

from patternhall.protocol.codec import encode
from patternhall.protocol.jobs import Job
from patternhall.server.base.clock import Alarm
from patternhall.server.cluster.messages import WORKERS, Done, Given, Lent, Need, Present
from patternhall.server.jobs import JobQueue, Ticket, Worker

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

ABSENT_SECONDS = 3.5


class Loan:
    """A `Worker`."""

    def __init__(self, jobs: "BorrowingQueue", worker: str, number: int) -> None:
        self._jobs, self._worker, self._number = jobs, worker, number
        self.used = False

    def send(self, job: Job) -> None:
        self.used = True
        self._jobs.loans[self._worker, self._number] = self
        self._jobs.bus.publish(self._worker, encode(Given(self._number, job)))

    def kill(self) -> None:
        """Its own machine does the killing."""
        self._jobs.loans.pop((self._worker, self._number), None)


class BorrowingQueue(JobQueue):
    def __init__(self, node: "Node") -> None:
        super().__init__(node.clock, node.rng, node.metrics)
        self.bus, self._process = node.bus, node.roster.process
        self.loans: dict[tuple[str, int], Loan] = {}
        self._lenders: dict[str, tuple[int, float]] = {}
        """Each one's processes, and when it last spoke."""
        self._asking = Alarm(node.clock, self._ask)

    @property
    def workers(self) -> int:
        lendable = sum(processes for processes, _ in self._lenders.values())
        return super().workers - len(self.loans) + lendable

    def ready(self, worker: Worker) -> None:
        if not isinstance(worker, Loan) or not worker.used:
            super().ready(worker)

    def hear(self, message: Present | Lent | Done) -> None:
        match message:
            case Present(worker, processes):
                self._lenders[worker] = processes, self.clock.now()
                self._ask()
            case Lent(worker, number) if self.depth:
                self.ready(Loan(self, worker, number))
            case Lent(worker, number):
                self.bus.publish(worker, encode(Given(number, None)))
            case Done(worker, number, outcome) if loan := self.loans.pop((worker, number), None):
                if outcome:
                    self.answered(loan, outcome)
                else:
                    self.lost(loan)

    def beat(self) -> None:
        since = self.clock.now() - ABSENT_SECONDS
        self._lenders = {name: seen for name, seen in self._lenders.items() if seen[1] > since}
        self._ask()

    def _enqueue(self, ticket: Ticket) -> Ticket:
        if self._lenders:
            self._asking.ring_by(self.clock.now())
        return super()._enqueue(ticket)

    def _ask(self) -> None:
        if self.depth and self._lenders:
            self.bus.publish(WORKERS, encode(Need(self._process, self.depth)))
