"""What a load test's players choose, from their view alone and at almost no cost."""

from functools import lru_cache
from random import Random

from msgspec import Struct, msgpack

from patternhall.engine.hidden_patterns.board import CORNERS, find_matches
from patternhall.tools.traffic import Message

PASS: Message = {"type": "pass"}
END: Message = {"type": "end"}


class _Find(Struct, gc=False):
    square: str


class _ShowView(Struct, gc=False):
    board: tuple[str, ...]
    target: tuple[str, ...]
    found: list[_Find]


class _ShowUpdate(Struct, gc=False):
    view: _ShowView


class ShowPlayers:
    """Plays both seats of the show.

    They spot a match on under half of their turns, slip now and then, and hesitate at End.
    """

    game, mode, typical_moves = "hidden-patterns", "show", 105
    _decode = msgpack.Decoder(_ShowUpdate).decode
    _matches = staticmethod(lru_cache(maxsize=20_000)(find_matches))
    _squares = tuple(CORNERS)

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Message:
        view = self._decode(update).view
        matches, chance = self._matches(view.board, view.target), rng.random()
        all_found = len(view.found) == len(matches)
        if chance < (0.35 if all_found else 0.02):
            return END
        if "answer" in actions and chance > 0.92:
            return {"type": "answer", "square": rng.choice(self._squares)}
        if "answer" in actions and chance > 0.47 and not all_found:
            found = [find.square for find in view.found]
            return {"type": "answer", "square": next(s for s in matches if s not in found)}
        return PASS


SHOW = ShowPlayers()
