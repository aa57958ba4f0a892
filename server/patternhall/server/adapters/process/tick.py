"""A busy server reads its sockets and rings its timers in ticks, so that they share a commit.

Between ticks the reactor sleeps, and only a thread's or a worker's result wakes it: a move that is
stored goes out at once, and a worker gets its next job. A few players, however quick, do not make
a server busy, and so they never wait.
"""

import select
from typing import Any

from twisted.internet.process import ProcessWriter, reapProcessHandlers
from twisted.internet.task import LoopingCall

from patternhall.server.adapters.process.reactor_clock import Reactor, ReactorClock

CROWD, COUNT_SECONDS = 300, 0.5
"""The server is busy while this many different sockets send a message in each such stretch.

That is more than one address may have by default, so that no guest can make the others wait.
"""
BATCH = 8
"""A tick is as long as this many messages take to come, within the bounds below."""
SHORTEST, LONGEST = 0.002, 0.010


class Tick:
    def __init__(self, reactor: Reactor, clock: ReactorClock) -> None:
        self._reactor, self._clock, self._poll = reactor, clock, reactor.doIteration
        self._seconds = self._next_at = 0.0
        self.senders: set[int] = set()
        """A socket adds its `id` with each message."""
        counting = LoopingCall(self._count)
        counting.clock = reactor
        counting.start(COUNT_SECONDS, now=False)

    def _count(self) -> None:
        if len(self.senders) >= CROWD and hasattr(select, "poll"):
            batch_seconds = BATCH * COUNT_SECONDS / len(self.senders)
            self._seconds = min(max(batch_seconds, SHORTEST), LONGEST)
            self._reactor.doIteration, self._clock.ticking = self._poll_in_ticks, True
        elif self._clock.ticking:
            self._reactor.doIteration, self._clock.ticking = self._poll, False
            self._clock.ring()
        self.senders.clear()

    def _poll_in_ticks(self, until_a_timer: float | None) -> None:
        """Poll the sockets and ring the clock's timers, but no sooner than the next tick."""
        early = self._next_at - self._reactor.seconds()
        if early > 0 and (until_a_timer == 0 or self._woken_within(early)):
            return
        self._next_at = self._reactor.seconds() + self._seconds
        self._poll(0)
        self._clock.ring()

    def _woken_within(self, seconds: float) -> bool:
        """Serve the waker and the workers' pipes for this long, and say whether one woke us.

        A pipe that has ended is left to the reactor.
        """
        for writer in self._reactor.getWriters():
            if isinstance(writer, ProcessWriter):
                writer.doWrite()
        children: Any = reapProcessHandlers.values()
        answers = [child.pipes[1] for child in children if 1 in child.pipes]
        readers = {reader.fileno(): reader for reader in (self._reactor.waker, *answers)}
        poller = select.poll()  # A worker that was replaced may have a descriptor beyond `select`.
        for descriptor in readers:
            poller.register(descriptor, select.POLLIN)
        ready = poller.poll(round(seconds * 1000))
        return bool(ready) and not any(readers[descriptor].doRead() for descriptor, _ in ready)
