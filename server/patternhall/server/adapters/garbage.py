"""When Python's cycle collector runs: often and briefly, and over everything almost never.

By default it runs when containers have grown in number. A move frees as many as it makes, so on a
full server it would wait until every room's state was new, and then stall them all for 70 ms.
"""

import gc
import sys

from twisted.internet.task import LoopingCall

from patternhall.server.adapters.reactor_clock import Reactor

YOUNG_SECONDS = 0.05
CENSUS_SECONDS = 10.0
GROWTH = 2
"""Of the heap since the last full collection, before the next."""


class Collector:
    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._fewest_blocks = sys.getallocatedblocks()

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
        blocks = sys.getallocatedblocks()
        if blocks > GROWTH * self._fewest_blocks:
            gc.collect()
            self._fewest_blocks = sys.getallocatedblocks()
        else:
            self._fewest_blocks = min(self._fewest_blocks, blocks)
