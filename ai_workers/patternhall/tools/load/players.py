"""What the load's players choose, from their view alone and at almost no cost."""

from functools import lru_cache
from random import Random
from typing import Any, Protocol

from msgspec import Struct, msgpack

from patternhall.engine.hidden_patterns.board import CORNERS, find_matches

Action = dict[str, Any]
PASS: Action = {"type": "pass"}
END: Action = {"type": "end"}


class Players(Protocol):
    @property
    def game(self) -> str: ...

    @property
    def mode(self) -> str: ...

    @property
    def typical_moves(self) -> int:
        """The number of moves in a typical whole game."""

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Action: ...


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

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Action:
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


class _KingView(Struct, gc=False):
    board: list[int]


class _KingUpdate(Struct, gc=False):
    view: _KingView


class KingPlayers:
    """Plays both seats of a duel.

    They take most cards face up, burn on a quarter of their turns, and place at random.
    """

    game, mode, typical_moves = "pattern-king", "duel", 38
    _decode = msgpack.Decoder(_KingUpdate).decode

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Action:
        chance, slot = rng.random(), rng.randrange(6)
        if "pick_goal" in actions:
            return {"type": "draw_goal"} if chance < 0.3 else {"type": "pick_goal", "slot": slot}
        if "burn" in actions and chance > 0.75:
            return {"type": "burn", "slot": slot}
        if "draw_tile" in actions and chance < 0.2:
            return {"type": "draw_tile"}
        board = self._decode(update).view.board
        cell = rng.choice([cell for cell, tile in enumerate(board) if not tile])
        return {"type": "place", "cell": cell, "slot": slot if "draw_tile" in actions else None}


SHOW, KING = ShowPlayers(), KingPlayers()
