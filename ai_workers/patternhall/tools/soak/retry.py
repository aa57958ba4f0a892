"""Tries again after a lost connection, which is how all of the soak gets through an outage."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from patternhall.tools.soak.connection import Dropped

PAUSE_S = (0.02, 0.3)
"""The range of the pause, which varies so that those who dropped together come back apart."""

Outcome = TypeVar("Outcome")


async def through_outages(
    attempt: Callable[[], Awaitable[Outcome]], on_drop: Callable[[], None] = lambda: None
) -> Outcome:
    """Repeats `attempt` until it ends without raising Dropped. The caller limits the time."""
    while True:
        try:
            return await attempt()
        except Dropped:
            on_drop()
        await asyncio.sleep(random.uniform(*PAUSE_S))
