"""Checks that the server, once play has ended, gives back all that it took."""

import asyncio
import time

from patternhall.tools.soak.targets.target import Gauges, Target
from patternhall.tools.soak.violation import Violation

MEMORY_BYTES = 32 << 20
MEMORY_BYTES_PER_GAME = 256 << 10
"""For each game at once. Python keeps the pages of its busiest moment, and the store a cache."""
SPARE_DESCRIPTORS = 4
"""The store's threads open their files on first use, and reading the gauges takes a socket."""
POLL_S = 0.2


def allowed(before: Gauges, concurrency: int) -> Gauges:
    """Gives the most that each gauge may read after play.

    The allowance does not grow with the number of games, so a long run finds a slow leak.
    """
    return before._replace(
        descriptors=before.descriptors + SPARE_DESCRIPTORS,
        memory_bytes=before.memory_bytes + MEMORY_BYTES + MEMORY_BYTES_PER_GAME * concurrency,
    )


async def settle(target: Target, most: Gauges, seconds: float) -> Gauges | None:
    """Reads the gauges until they are within `most` or the time is up, and returns the last."""
    give_up_at = time.monotonic() + seconds
    while True:
        gauges = await target.gauges()
        if not leaks(gauges, most) or time.monotonic() > give_up_at:
            return gauges
        await asyncio.sleep(POLL_S)


def leaks(after: Gauges | None, most: Gauges) -> list[Violation]:
    if after is None:
        return [Violation("server", "the server's metrics could not be read after the last game")]
    return [
        Violation("leak", f"{name}: {held} after the last game, where at most {limit} should be")
        for name, held, limit in zip(Gauges._fields, after, most, strict=True)
        if held > limit
    ]
