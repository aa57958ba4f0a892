"""Whose rooms are in memory, and which are finished and can give way."""

from collections import Counter
from collections.abc import Callable

from patternhall.server.limits.payers import Payer, Payers
from patternhall.server.rooms.state import RoomState


class RoomCounts:
    def __init__(self, payers: Payers) -> None:
        self._payers = payers
        self._unfinished: dict[str, Payer] = {}
        self._counts: Counter[tuple[str, ...]] = Counter()
        """Of the unfinished, by (address,) and by (address, player)."""
        self._finished: dict[str, Callable[[], None]] = {}

    def note(self, state: RoomState, unload: Callable[[], None]) -> Payer:
        """Count a room that has come into memory. Gives who opened it."""
        head = state.head
        if state.over:
            self.forget(head.code)
            self._finished[head.code] = unload
        elif head.code not in self._unfinished:
            opener = head.created.creator or next((who.id for who in head.players), None)
            opener = opener or head.created.tournament or head.code
            payer = self._unfinished[head.code] = self._payers.of(opener)
            self._counts.update((payer, payer[:1]))
        return self.payer(head.code)

    def finished(self, state: RoomState, unload: Callable[[], None]) -> None:
        if state.head.code in self._unfinished:  # Else it has left memory, or was loaded as it is.
            self.note(state, unload)

    def forget(self, code: str) -> None:
        self._finished.pop(code, None)
        if payer := self._unfinished.pop(code, None):
            for key in (payer, payer[:1]):
                self._counts[key] -= 1
                if not self._counts[key]:
                    del self._counts[key]

    def payer(self, code: str) -> Payer:
        """Who opened an unfinished room."""
        return self._unfinished.get(code) or Payer(code, code)

    def crowds(self, payer: Payer, most: int) -> bool:
        """Whether the payer's address has at least `most` rooms.

        A player with none is not blamed for the others.
        """
        return self._counts[payer[:1]] >= most and self._counts[payer] > 0

    def unload_a_finished_room(self) -> bool:
        """Unload the room that finished first. Says whether there was one."""
        code = next(iter(self._finished), None)
        if code is not None:
            self._finished.pop(code)()
        return code is not None
