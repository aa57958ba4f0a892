"""Lets players reach their games ahead of a crowd's other requests, as after a restart."""

from collections import deque
from collections.abc import Callable, Iterable

from twisted.internet.defer import Deferred

from patternhall.server.base.clock import Alarm, Clock

AT_ONCE = 20


class Turnstile:
    """Lets a few connections through in each pass of the reactor, in the order in which they came.

    Every request passes it, except `hello` and those for a room. An idle server's passes follow
    each other at once, so connections wait only while it has other work.
    """

    def __init__(self, clock: Clock, is_paused: Callable[[str], bool]) -> None:
        self._clock, self._is_paused = clock, is_paused
        self._left = AT_ONCE
        self._waiting: deque[Deferred[None]] = deque()
        """One for each connection at the most."""
        self._alarm = Alarm(clock, self._next_pass)

    async def enter(self, own_rooms: Iterable[str]) -> None:
        """Wait for a turn, unless the clock of one of these rooms waits for its players (R4)."""
        if any(map(self._is_paused, own_rooms)):
            return
        self._alarm.ring_by(self._clock.now())
        if self._left and not self._waiting:
            self._left -= 1
        else:
            self._waiting.append(turn := Deferred[None]())
            await turn

    def _next_pass(self) -> None:
        self._left = AT_ONCE
        if self._waiting:
            self._alarm.ring_by(self._clock.now())
        while self._left and self._waiting:
            self._left -= 1
            self._waiting.popleft().callback(None)
