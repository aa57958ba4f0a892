"""`patternhall worker`'s agent, which lends each idle process to a node that has jobs waiting."""

from dataclasses import dataclass
from itertools import count

import msgspec

from patternhall.protocol.codec import encode
from patternhall.protocol.jobs import Outcome
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.base.release import VERSION
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.messages import (
    AGENTS,
    Done,
    Given,
    Lent,
    Need,
    Present,
    decode_for_worker,
)
from patternhall.server.jobs import OVERRUN_SECONDS, Worker

BEAT_SECONDS = 1.0
OFFER_SECONDS = 1.0
"""For a node to take up a loan. If it does not, it gets no more until it asks again."""


@dataclass(slots=True)
class Loan:
    process: Worker
    node: str
    ends_at: float
    working: bool = False


class WorkerAgent:
    """Lends workers to nodes, as the bus's `Listener` and the worker pool's `Supervisor`."""

    def __init__(self, clock: Clock, bus: Bus, name: str) -> None:
        self._clock, self._bus, self.name = clock, bus, name
        self._idle: list[Worker] = []
        self._loans: dict[int, Loan] = {}
        self._needs: dict[str, int] = {}
        """Jobs waiting at each node. The first has waited longest for a loan."""
        self._numbers = count(1)
        self._alarm = Alarm(clock, self._beat)

    def ready(self, worker: Worker) -> None:
        self._idle.append(worker)
        self._beat()

    def answered(self, worker: Worker, outcome: Outcome) -> None:
        self._end(worker, outcome)
        self._idle.append(worker)
        self._lend()

    def lost(self, worker: Worker) -> None:
        self._end(worker, None)
        if worker in self._idle:
            self._idle.remove(worker)

    def bus_changed(self) -> None:
        self._beat()

    def hear(self, message: bytes) -> None:
        try:
            heard = decode_for_worker(message)
        except msgspec.DecodeError as problem:
            return logs.warning("unreadable message", cause=str(problem)[:200])
        match heard:
            case Need(node, jobs):
                offered = sum(not o.working and o.node == node for o in self._loans.values())
                if jobs > offered:
                    self._needs[node] = jobs - offered
            case Given(number, None) if number in self._loans:
                self._take_back(number)
            case Given(number, job) if job and number in self._loans:
                loan = self._loans[number]
                loan.working = True
                loan.ends_at = self._clock.now() + job.budget_ms / 1000 + OVERRUN_SECONDS
                loan.process.send(job)
        return self._lend()

    def _lend(self) -> None:
        while self._idle and self._needs:
            node, number = next(iter(self._needs)), next(self._numbers)
            if (more := self._needs.pop(node) - 1) > 0:
                self._needs[node] = more
            self._loans[number] = Loan(self._idle.pop(), node, self._clock.now() + OFFER_SECONDS)
            self._bus.publish(node, encode(Lent(self.name, number)))

    def _take_back(self, number: int) -> None:
        loan = self._loans.pop(number)
        self._needs.pop(loan.node, None)
        self._idle.append(loan.process)

    def _end(self, worker: Worker, outcome: Outcome | None) -> None:
        for number, loan in list(self._loans.items()):
            if loan.process is worker:
                del self._loans[number]
                self._bus.publish(loan.node, encode(Done(self.name, number, outcome)))

    def _beat(self) -> None:
        now = self._clock.now()
        self._alarm.ring_by(now + BEAT_SECONDS)
        for number, loan in list(self._loans.items()):
            if loan.ends_at <= now and loan.working:
                logs.warning("AI worker overran its job")
                self.lost(loan.process)
                loan.process.kill()
            elif loan.ends_at <= now:
                self._take_back(number)
        processes = len(self._idle) + len(self._loans)
        self._bus.publish(AGENTS, encode(Present(self.name, processes, VERSION)))
        self._lend()
