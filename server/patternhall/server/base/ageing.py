"""How old stored data is, when the system's clock cannot be trusted.

A clock that is set far ahead looks just like a long time switched off. So neither counts as age.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from patternhall.server.base.clock import DAY_MS

JUMP_DAYS = 8
"""A longer step of the clock is a jump. A server that runs once a week makes none."""
MAX_JUMPS = 50
UNSTORED_MS = 4_000_000
"""A server may have run for this long after it last stored the calendar."""
_NEVER_MS = 2**62


class Jump(Struct, frozen=True, array_like=True):
    from_ms: int
    to_ms: int
    undone_ms: int | None = None
    """If it put the clock right again: by how much. The rest of it is time that really passed."""

    @property
    def shift_ms(self) -> int:
        """How much of it was no time at all."""
        return self.to_ms - self.from_ms if self.undone_ms is None else self.undone_ms


class _Stretch(NamedTuple):
    """What the clock read between two jumps, and what to add for today's reading of that time."""

    from_ms: int
    to_ms: int
    shift_ms: int


class Calendar(Struct, frozen=True):
    """The last time that a server looked at its clock, and the jumps that it has seen."""

    last_ms: int
    jumps: tuple[Jump, ...] = ()
    """Oldest first."""

    def at(self, now_ms: int, longest_step_ms: int) -> tuple["Calendar", int]:
        """The calendar after a look at the clock, and how far the clock has shifted."""
        if abs(now_ms - self.last_ms) <= longest_step_ms:
            return replace(self, last_ms=now_ms), 0
        ways_back = (-stretch.shift_ms for stretch in self._stretches())
        step_ms = now_ms - self.last_ms
        undone_ms = next((ms for ms in ways_back if abs(step_ms - ms) <= longest_step_ms), None)
        jumps = [*self.jumps, Jump(self.last_ms, now_ms, undone_ms)]
        if len(jumps) > MAX_JUMPS:
            first, second = jumps[:2]
            jumps[:2] = [Jump(first.from_ms, second.to_ms, first.shift_ms + second.shift_ms)]
        return Calendar(now_ms, tuple(jumps)), jumps[-1].shift_ms

    def restamp(self, stamp_ms: int, now_ms: int) -> int:
        """A stored time as today's clock would have written it. In doubt, it is the younger."""
        if not self.jumps:
            return min(stamp_ms, now_ms)

        def fit(stretch: _Stretch) -> tuple[int, int]:
            to_ms = min(stretch.to_ms, now_ms - stretch.shift_ms) + UNSTORED_MS
            return max(0, stretch.from_ms - stamp_ms, stamp_ms - to_ms), -stretch.shift_ms

        return min(stamp_ms + min(self._stretches(), key=fit).shift_ms, now_ms)

    def before(self, age_ms: int, now_ms: int) -> int:
        """The stored time before which everything is older than this."""
        return min(
            max(stretch.from_ms, cutoff_ms)
            for stretch in self._stretches()
            if (cutoff_ms := now_ms - age_ms - stretch.shift_ms) < stretch.to_ms + UNSTORED_MS
        )

    def saw_a_whole_day(self, from_ms: int, to_ms: int) -> bool:
        """Whether the clock went through a whole day (UTC) in this span, and not just over it."""
        return any(
            min(to_ms, stretch.to_ms) // DAY_MS > -(-max(from_ms, stretch.from_ms) // DAY_MS)
            for stretch in self._stretches()
        )

    def _stretches(self) -> Iterator[_Stretch]:
        """Newest first."""
        to_ms, shift_ms = _NEVER_MS, 0
        for jump in reversed(self.jumps):
            yield _Stretch(jump.to_ms, to_ms, shift_ms)
            to_ms, shift_ms = jump.from_ms, shift_ms + jump.shift_ms
        yield _Stretch(-_NEVER_MS, to_ms, shift_ms)
