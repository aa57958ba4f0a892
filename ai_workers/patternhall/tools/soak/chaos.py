"""Injects the target's faults, one after another. Socket faults are in `participant`."""

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext
from random import Random

from patternhall.tools.soak.context import Context
from patternhall.tools.soak.dialer import CUT_OFF
from patternhall.tools.soak.targets.target import Fault

FIRST_PAUSE_S = 1.0
UPDATES_PER_LANE = 8
"""Before the first fault, which on a slow machine would otherwise find no game to harm."""
PAUSE_S = (1.0, 4.0)
LONGEST_REST_S = 90


async def inject_faults(context: Context, lanes: int, ending: Callable[[], bool]) -> None:
    """Injects faults until cancelled.

    They come from a shuffled deck, so that a short run meets every kind.

    Once the run is `ending` there are no more outages, so that the server which is examined for
    leaks has played some games.
    """
    rng = Random(f"chaos {context.settings.seed}")
    faults = {**context.target.faults, CUT_OFF: Fault(context.dialer.cut_off, True, play_after=2)}
    deck = [name for name in faults if name in context.settings.faults]
    await asyncio.sleep(FIRST_PAUSE_S)
    while context.findings.timeline.whole().updates < UPDATES_PER_LANE * lanes:
        await asyncio.sleep(0.1)
    while deck:
        rng.shuffle(deck)
        owed_s = 0.0
        for name in deck:
            fault, began = faults[name], time.monotonic()
            if not (fault.outage and ending()):
                context.findings.faults[name] += 1
                context.findings.timeline.now().faults[name] += 1
                with context.lag.outage() if fault.outage else nullcontext():
                    await fault.inject(rng)
                owed_s += fault.outage * fault.play_after * (time.monotonic() - began)
            await asyncio.sleep(rng.uniform(*PAUSE_S))
        await asyncio.sleep(min(owed_s, LONGEST_REST_S))
