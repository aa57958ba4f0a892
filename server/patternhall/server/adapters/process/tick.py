"""A busy server reads its sockets in ticks, so that moves share a wake-up and a commit.

Between ticks the reactor sleeps, and only a thread's result wakes it: a move that is stored goes
out at once. A few players, however quick, do not make a server busy, and so they never wait.
"""

from select import select

from twisted.internet.task import LoopingCall

from patternhall.server.adapters.process.reactor_clock import Reactor

CROWD, COUNT_SECONDS = 100, 0.25
"""The server is busy while this many different sockets send a message in each such stretch."""
BATCH = 8
"""A tick is as long as this many messages take to come, within the bounds below."""
SHORTEST, LONGEST = 0.002, 0.008


class Tick:
    def __init__(self, reactor: Reactor) -> None:
        self._reactor, self._poll = reactor, reactor.doIteration
        self._seconds = self._next_at = 0.0
        self.senders: set[int] = set()
        """A socket adds its `id` with each message."""
        counting = LoopingCall(self._count)
        counting.clock = reactor
        counting.start(COUNT_SECONDS, now=False)

    def _count(self) -> None:
        if len(self.senders) >= CROWD:
            batch_seconds = BATCH * COUNT_SECONDS / len(self.senders)
            self._seconds = min(max(batch_seconds, SHORTEST), LONGEST)
            self._reactor.doIteration = self._poll_in_ticks
        else:
            self._reactor.doIteration = self._poll
        self.senders.clear()

    def _poll_in_ticks(self, until_a_timer: float | None) -> None:
        """A timer that is not due yet waits for the next tick, as the sockets do."""
        early = self._next_at - self._reactor.seconds()
        if early > 0:
            if until_a_timer == 0:
                return
            if select([self._reactor.waker], [], [], early)[0]:
                self._reactor.waker.doRead()
                return
        self._next_at = self._reactor.seconds() + self._seconds
        self._poll(0)
