"""The two decks, read from decks.toml, and dealing from them (K5, K6)."""

import tomllib
import zlib
from importlib.resources import files
from random import Random
from typing import NamedTuple, TypedDict

from patternhall.engine.mode import Illegal
from patternhall.engine.pattern_king.symbols import WILD, read_symbol

MIN_GOALS = 30
MIN_TILES = 44
"""A High Score game that burns at every chance uses this many, so no deck ever runs out."""
HEXES = range(2, 6)


class Card(TypedDict):
    """A goal card. `hexes` holds [q, r, symbol]."""

    id: int
    points: int
    hexes: list[list[int]]


class Deal(TypedDict):
    """Both decks, top card first. The cards are here in full, so a game outlives its decks."""

    decks: str
    goals: list[Card]
    tiles: list[int]


class Decks(NamedTuple):
    name: str
    """The name in the file, then a checksum of the cards: other cards have another name."""
    goals: tuple[Card, ...]
    tiles: tuple[int, ...]

    def shuffled(self, rng: Random) -> Deal:
        goals, tiles = list(self.goals), list(self.tiles)
        rng.shuffle(goals)
        rng.shuffle(tiles)
        return {"decks": self.name, "goals": goals, "tiles": tiles}


def read_decks(text: str) -> Decks:
    """Decks from TOML like that of decks.toml. Raises ValueError."""
    data = tomllib.loads(text)
    tiles = [read_symbol(name) for name, copies in data["tiles"].items() for _ in range(copies)]
    goals: list[Card] = [
        {
            "id": number,
            "points": goal["points"],
            "hexes": [[q, r, read_symbol(name)] for q, r, name in goal["hexes"]],
        }
        for number, goal in enumerate(data["goals"])
    ]
    if problem := _problem(goals, tiles):
        raise ValueError(problem)
    checksum = zlib.crc32(repr((goals, tiles)).encode())
    return Decks(f"{data['name']}-{checksum:08x}", tuple(goals), tuple(tiles))


def check_deal(deal: Deal) -> None:
    """Refuse a deal, say from an edited record, that a game could not be played with."""
    if problem := _problem(deal["goals"], deal["tiles"]):
        raise Illegal(problem)


def _problem(goals: list[Card], tiles: list[int]) -> str | None:
    if len(goals) < MIN_GOALS or len(tiles) < MIN_TILES:
        return f"the decks need at least {MIN_GOALS} goals and {MIN_TILES} tiles"
    if min(tiles) < 1 or max(tiles) > WILD:
        return "a tile is no symbol"
    if len({card["id"] for card in goals}) < len(goals):
        return "two goals have the same id"
    for card in goals:
        hexes = card["hexes"]
        sound = {(h[0], h[1]) for h in hexes if len(h) == 3 and 0 < h[2] <= WILD}
        if len(hexes) not in HEXES or len(sound) < len(hexes):
            return f"goal {card['id']} needs 2 to 5 different hexes, each [q, r, symbol]"
    return None


DECKS = read_decks(files(__package__).joinpath("decks.toml").read_text(encoding="utf-8"))
