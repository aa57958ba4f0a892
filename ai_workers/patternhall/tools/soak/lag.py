"""Measures how far behind the machine and the server were, and when.

A busy machine makes any clock late. The checks allow for the lag that was measured at the time,
and for no more.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from math import inf
from random import Random

from patternhall.tools.soak.connection import Dropped, Identity
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.transcript import Transcript
from patternhall.tools.soak.violation import Halt

BEAT_S = 0.2
NEGLIGIBLE_S = 0.05
SPELLS_KEPT = 10_000


class Lag:
    def __init__(self) -> None:
        self._spells: deque[tuple[float, float]] = deque(maxlen=SPELLS_KEPT)
        self._outages: deque[tuple[float, float]] = deque(maxlen=SPELLS_KEPT)
        self.heard_at = time.monotonic()
        """When the server last answered a ping."""

    def note(self, start: float, end: float) -> None:
        """Notes that something which should have been instant took from `start` to `end`."""
        if end - start > NEGLIGIBLE_S:
            self._spells.append((start, end))

    @contextmanager
    def outage(self) -> Iterator[None]:
        """Marks an outage from its start, since on a cluster games are judged while it lasts."""
        start = time.monotonic()
        self._outages.append((start, inf))
        try:
            yield
        finally:
            self._outages[-1] = start, time.monotonic()

    def had_outage(self, start: float, end: float) -> bool:
        return any(a <= end and b >= start for a, b in self._outages)

    def worst(self, start: float, end: float) -> float:
        """Gives the longest spell of lag that overlaps a span of time."""
        now = time.monotonic()
        spells = chain(self._spells, ((a, min(b, now)) for a, b in self._outages))
        return max((b - a for a, b in spells if a <= end and b >= start), default=0.0)

    async def measure(self, dialer: Dialer, identity: Identity) -> None:
        """Ping until cancelled. A beat that takes too long is lag, whether ours or the server's."""
        rng = Random()
        while True:
            transcript = Transcript("pulse")
            try:
                connection = await dialer.open(transcript, rng)
                try:
                    await connection.hello(identity)
                    while True:
                        due = time.monotonic() + BEAT_S
                        await asyncio.sleep(BEAT_S)
                        await connection.ask({"type": "ping"})
                        self.heard_at = time.monotonic()
                        self.note(due, self.heard_at)
                        transcript.frames.clear()
                finally:
                    connection.abort()
            except (Dropped, Halt):
                # Judging refusals is for the games, which meet the same ones.
                await asyncio.sleep(BEAT_S)
