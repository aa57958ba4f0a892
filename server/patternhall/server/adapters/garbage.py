"""When Python's cycle collector runs: often and briefly, and over everything almost never.

By default it runs when containers have grown in number. A move frees as many as it makes, so on a
full server it would wait until every room's state was new, and then stall them all for 70 ms.

A full collection stalls such a server ten times as long. Rooms and sockets undo their own cycles
as they end, so one is needed only when the heap has outgrown what the server holds.
"""

import gc
import sys
from collections.abc import Callable

from twisted.internet.task import LoopingCall

from patternhall.server.adapters.reactor_clock import Reactor

YOUNG_SECONDS = 0.05
CENSUS_SECONDS = 10.0
GROWTH = 2
BLOCKS_EACH = 100
"""About what a connection or a room takes of Python's heap."""


class Collector:
    def __init__(self, reactor: Reactor, held: Callable[[], int]) -> None:
        """`held` counts the connections and rooms."""
        self._reactor, self._held = reactor, held
        self._usual_blocks = self._least_blocks = sys.getallocatedblocks()
        """Beside those of what is held, when there was no garbage."""

    def start(self) -> None:
        """What exists by now stays for good."""
        gc.freeze()
        gc.disable()
        for seconds, call in (YOUNG_SECONDS, self._young), (CENSUS_SECONDS, self._census):
            loop = LoopingCall(call)
            loop.clock = self._reactor
            loop.start(seconds, now=False)

    def _young(self) -> None:
        gc.collect(1)

    def _census(self) -> None:
        of_held = BLOCKS_EACH * self._held()
        if sys.getallocatedblocks() > GROWTH * (self._usual_blocks + of_held):
            gc.collect()
            self._usual_blocks = max(self._least_blocks, sys.getallocatedblocks() - of_held)
