"""How well goals can share tiles."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

import numpy as np

from patternhall.ai.pattern_king.positions import Floats
from patternhall.engine.pattern_king import DECKS
from patternhall.engine.pattern_king.decks import Card

NEIGHBOURS = {(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)}

Pattern = tuple[tuple[int, ...], ...]


def kinship(cards: Sequence[Card]) -> Floats:
    """Rate how well each two goals can share tiles, as [goal, goal].

    A shared pair of neighbours counts most.
    """
    patterns = [_pattern(card) for card in cards]
    places, table = _table(_TODAYS.union(patterns))
    chosen = [places[pattern] for pattern in patterns]
    return table[chosen][:, chosen]


@lru_cache(maxsize=16)
def _table(patterns: frozenset[Pattern]) -> tuple[dict[Pattern, int], Floats]:
    """Build the kinship table of these patterns.

    One table serves every game that was dealt from today's decks.
    """
    table = np.array([[_kin(one, other) for other in patterns] for one in patterns], np.float32)
    return {pattern: place for place, pattern in enumerate(patterns)}, table


@lru_cache(maxsize=4096)
def _kin(one: Pattern, other: Pattern) -> float:
    singles = sum(any(a[2] & b[2] for b in other) for a in one)
    doubles = sum(any(a & c and b & d for c, d in _pairs(other)) for a, b in _pairs(one))
    return (singles + doubles) / len(one)


@lru_cache(maxsize=256)
def _pairs(pattern: Pattern) -> list[tuple[int, int]]:
    pairs = permutations(pattern, 2)
    return [(a[2], b[2]) for a, b in pairs if (a[0] - b[0], a[1] - b[1]) in NEIGHBOURS]


def _pattern(card: Card) -> Pattern:
    return tuple(map(tuple, card["hexes"]))


_TODAYS = frozenset(map(_pattern, DECKS.goals))
