"""How old stored data is, when the system's clock cannot be trusted.

A clock that is set far ahead looks just like a long time switched off. So neither counts as age.
"""

from msgspec import Struct

MAX_JUMPS = 50


class Calendar(Struct, frozen=True):
    """The last time that a server looked at its clock, and the jumps that it has seen."""

    last_ms: int
    jumps: tuple[tuple[int, int], ...] = ()
    """From and to, oldest first."""

    def at(self, now_ms: int, longest_step_ms: int) -> "Calendar":
        """The calendar after a look at the clock.

        A jump that ends in the future has been taken back.
        """
        jumps = [(start, min(end, now_ms)) for start, end in self.jumps if start < now_ms]
        if now_ms - self.last_ms > longest_step_ms:
            jumps.append((self.last_ms, now_ms))
        if len(jumps) > MAX_JUMPS:
            jumps[:2] = [(jumps[0][0], jumps[1][1])]
        return Calendar(now_ms, tuple(jumps))

    def before(self, age_ms: int) -> int:
        """The time before which things are older than this."""
        cutoff_ms = self.last_ms - age_ms
        for start, end in reversed(self.jumps):
            if cutoff_ms < end:
                cutoff_ms -= end - start
        return cutoff_ms
