"""Borrows processes from `patternhall worker` for the job queue, while a node's own are busy.

A loan is one process for one job. So any number of nodes share any number of workers, no job waits
at a busy worker, and the queue's own order and retries hold for all.
"""

from patternhall.protocol.codec import encode
from patternhall.protocol.jobs import Job
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.base.release import VERSION
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.messages import WORKERS, Done, Given, Lent, Need, Present
from patternhall.server.jobs import JobQueue

ABSENT_SECONDS = 3.5


class Loan:
    """A `Worker` that another machine has lent."""

    def __init__(self, bus: Bus, loans: "Loans", agent: str, number: int) -> None:
        self._bus, self._loans, self._agent, self._number = bus, loans, agent, number

    def send(self, job: Job) -> None:
        self._loans[self._agent, self._number] = self
        self._bus.publish(self._agent, encode(Given(self._number, job)))

    def kill(self) -> None:
        """Forget the loan. Its own machine does the killing."""
        self._loans.pop((self._agent, self._number), None)


Loans = dict[tuple[str, int], Loan]


class RemoteWorkers:
    def __init__(self, clock: Clock, jobs: JobQueue, bus: Bus, process: str) -> None:
        self._clock, self._jobs, self._bus, self._process = clock, jobs, bus, process
        self.loans: Loans = {}
        self._agents: dict[str, tuple[int, float]] = {}
        """Each one's processes, and when it last spoke."""
        self._asking = Alarm(clock, self._ask)
        jobs.enqueued.listen(self._ask_soon)

    def hear(self, message: Present | Lent | Done) -> None:
        match message:
            case Present(worker, _, version) if version != VERSION:
                if worker not in self._agents:
                    logs.warning("worker of another version is not used", version=version)
                self._agents[worker] = 0, self._clock.now()
            case Present(worker, processes):
                self._agents[worker] = processes, self._clock.now()
                self._ask()
            case Lent(worker, number) if self._jobs.depth:
                self._jobs.borrow(Loan(self._bus, self.loans, worker, number))
            case Lent(worker, number):
                self._bus.publish(worker, encode(Given(number, None)))
            case Done(worker, number, outcome) if loan := self.loans.pop((worker, number), None):
                if outcome:
                    self._jobs.answered(loan, outcome)
                else:
                    self._jobs.lost(loan)

    def beat(self) -> None:
        since = self._clock.now() - ABSENT_SECONDS
        self._agents = {name: seen for name, seen in self._agents.items() if seen[1] > since}
        self._ask()

    def _ask_soon(self) -> None:
        if self._agents:
            self._asking.ring_by(self._clock.now())

    def _ask(self) -> None:
        self._jobs.borrowable = sum(processes for processes, _ in self._agents.values())
        if self._jobs.depth and self._agents:
            self._bus.publish(WORKERS, encode(Need(self._process, self._jobs.depth)))
