"""Time, as the server's logic sees it. Tests and the simulator put a fake behind it."""

from collections.abc import Callable
from datetime import UTC, datetime
from math import inf
from typing import Protocol

from patternhall.server.base.pulse import Pulse

DAY_MS = 86_400_000


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    pulse: Pulse

    def now(self) -> float:
        """Monotonic seconds. Every wait is measured with this."""

    def wall_ms(self) -> int:
        """Unix time, for dates and for what must outlast the process."""

    def call_at(self, when: float, call: Callable[[], None]) -> Timer: ...


class Alarm:
    """One timer that is cheap to put off.

    Nearly every move pushes a room's deadline later. The timer is then left as it is and rings
    early, and its owner, finding nothing due, sets it again: one timer per turn's length of time
    instead of one per move.
    """

    __slots__ = ("_clock", "_ring", "_timer", "_when")

    def __init__(self, clock: Clock, ring: Callable[[], None]) -> None:
        self._clock = clock
        self._ring = ring
        self._timer: Timer | None = None
        self._when = inf

    @property
    def armed(self) -> bool:
        return self._timer is not None

    def ring_by(self, when: float) -> None:
        if when < self._when:
            self.cancel()
            self._when = when
            self._timer = self._clock.call_at(when, self._fire)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer, self._when = None, inf

    def close(self) -> None:
        """Cancel the alarm for good.

        It lets go of its owner, who can then be freed without the cycle collector.
        """
        self.cancel()
        self._ring = lambda: None

    def _fire(self) -> None:
        self._timer, self._when = None, inf
        self._ring()


def iso_time(wall_ms: int) -> str:
    return datetime.fromtimestamp(wall_ms // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def utc_minute(wall_ms: int) -> str:
    """Write a time to the minute, for people to read."""
    return f"{iso_time(wall_ms)[:16].replace('T', ' ')} UTC"


def utc_day(wall_ms: int) -> str:
    return iso_time(wall_ms)[:10]
