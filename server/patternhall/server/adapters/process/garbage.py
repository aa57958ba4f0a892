"""When Python's cycle collector runs: only when it is cheap, or there is much for it to find.

Left to itself it stalls a full server for 70 ms every few seconds, and finds next to nothing. Moves
make no cycles, and rooms and sockets undo their own as they end: it is errors that leave some.
"""

import gc
import sys
from collections.abc import Callable

from twisted.internet.task import LoopingCall

from patternhall.server.adapters.process.reactor_clock import Reactor

CHECK_SECONDS = 1.0
FEW = 200
"""With no more connections and rooms than this, a collection takes a few milliseconds."""
FEW_EVERY = 30
"""Checks between the collections of a server that holds few."""
BLOCKS_EACH = 100
"""About what one of them takes of Python's heap."""
GROWTH = 2


class Collector:
    def __init__(self, held: Callable[[], int]) -> None:
        """Take `held`, which counts the connections and rooms."""
        self._held = held
        self._checks = 0
        self._usual_blocks = self._first_blocks = sys.getallocatedblocks()
        """The heap without garbage, and without what is held."""

    def start(self, reactor: Reactor) -> None:
        gc.freeze()  # What exists by now stays for good.
        gc.disable()
        loop = LoopingCall(self.check)
        loop.clock = reactor
        loop.start(CHECK_SECONDS, now=False)

    def check(self) -> None:
        held = self._held()
        of_held = BLOCKS_EACH * held
        self._checks += 1
        cheap = held <= FEW and self._checks % FEW_EVERY == 0
        if cheap or sys.getallocatedblocks() > GROWTH * (self._usual_blocks + of_held):
            gc.collect()
            self._usual_blocks = max(self._first_blocks, sys.getallocatedblocks() - of_held)
