"""Noticing that the process has stood still, which is an outage (R4)."""

from math import inf

from patternhall.server.base.signal import Signal

STANDSTILL_SECONDS = 2.0


class Pulse:
    """Tells when the process has not run for a while.

    The clock beats it many times a second. After a standstill, a socket may be read before that
    timer rings, so whoever is about to judge a player by the time beats it too, if it is late.
    """

    __slots__ = ("late_at", "seen_at", "stood_still", "woke_at")

    def __init__(self) -> None:
        self.late_at = inf
        self.seen_at = inf
        """The last time at which the process is known to have run."""
        self.woke_at = -inf
        """When the last standstill ended."""
        self.stood_still: Signal[float, float] = Signal()
        """From when, and until when."""

    def beat(self, now: float) -> None:
        since, late = self.seen_at, now > self.late_at
        self.seen_at, self.late_at = now, now + STANDSTILL_SECONDS
        if late:
            self.woke_at = now
            self.stood_still.emit(since, now)
