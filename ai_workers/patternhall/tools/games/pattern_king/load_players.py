"""What a load test's players choose, from their view alone and at almost no cost."""

from random import Random

from msgspec import Struct, msgpack

from patternhall.tools.traffic import Message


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

    def choose(self, update: bytes, actions: list[str], rng: Random) -> Message:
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


KING = KingPlayers()
