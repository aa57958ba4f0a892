"""The clock that the server's parts are given, whose date never jumps under them."""

from patternhall.server.base.ageing import Calendar
from patternhall.server.base.clock import Clock
from patternhall.server.base.signal import Signal


class CalendarClock:
    """A `Clock` that keeps the old date after a jump, until the store has been prepared for it.

    `timekeeper.py` does that, and then calls `follow`.
    """

    def __init__(self, system: Clock, longest_step_ms: int) -> None:
        self.now, self.call_at, self.pulse = system.now, system.call_at, system.pulse
        self.system_ms, self.longest_step_ms = system.wall_ms, longest_step_ms
        self.jumped: Signal[()] = Signal()
        self._last_ms = system.wall_ms()
        self.pages = Calendar(self._last_ms)
        self._held_at: float | None = None
        """Since when it has gone on from `_last_ms` by itself."""
        self._overruled = False

    @property
    def holding(self) -> bool:
        return self._held_at is not None

    def wall_ms(self) -> int:
        system_ms = self.system_ms()
        if self._held_at is None:
            if abs(system_ms - self._last_ms) <= self.longest_step_ms:
                self._last_ms = system_ms
                return system_ms
            self._held_at = self.now()
            self.jumped.emit()
        # Until it is settled which is right, the earlier of the two ends nothing.
        return self.kept_ms() if self._overruled else min(self.kept_ms(), system_ms)

    def kept_ms(self) -> int:
        """The time, if there had been no jump."""
        held = 0.0 if self._held_at is None else self.now() - self._held_at
        return self._last_ms + round(held * 1000)

    def follow(self, pages: Calendar, overruled: bool = False) -> None:
        """Go by this calendar. If the system's clock is far from it, go on from its last time.

        `overruled` if the system's clock is known to be wrong.
        """
        self.pages, self._last_ms, self._overruled = pages, pages.last_ms, overruled
        near = abs(self.system_ms() - pages.last_ms) <= self.longest_step_ms
        self._held_at = None if near else self.now()

    def restamp(self, stamp_ms: int) -> int:
        return self.pages.restamp(stamp_ms, self._ages_from_ms())

    def age_ms(self, stamp_ms: int) -> int:
        """How long ago a stored time was, without the clock's jumps."""
        now_ms = self._ages_from_ms()
        return now_ms - self.pages.restamp(stamp_ms, now_ms)

    def before(self, age_ms: int) -> int:
        """The stored time before which everything is older than this."""
        return self.pages.before(age_ms, self.wall_ms())

    def _ages_from_ms(self) -> int:
        self.wall_ms()
        return self.kept_ms()
