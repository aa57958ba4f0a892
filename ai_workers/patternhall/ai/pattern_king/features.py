"""The numbers that describe one goal in one position to the network.

The weights were trained on exactly these, in this order: after any change here, train again.
"""

from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternhall.ai.pattern_king.information_set import InformationSet
from patternhall.ai.pattern_king.positions import Bits, Floats, Positions, Shapes
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.symbols import WILD

FEATURES = 47
_NEIGHBOURS = {(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)}
_union = np.bitwise_or.reduce


class Description(NamedTuple):
    """Each array ends in [goal, position]."""

    features: Floats
    complete: NDArray[np.bool_]
    open: NDArray[np.bool_]
    last_tiles: Bits
    """A symbol that allows exactly the pairs which would complete the goal."""


class Describer:
    """Holds what all the positions of one search share."""

    def __init__(self, info: InformationSet) -> None:
        self.stakes = stakes = sorted(info.stakes, key=lambda s: -len(s.card["hexes"]))
        self.shapes = Shapes([stake.card for stake in stakes])
        self._odds = _odds(info)
        self._mine = np.array([[stake.mine] for stake in stakes], bool).reshape(-1, 1)
        self._held = np.array([stake.share == 1 for stake in stakes], np.uint32)[:, None]
        facts = [(s.card["points"] / 5, len(s.card["hexes"]) - 3, s.secret) for s in stakes]
        self._facts = np.array(facts, np.float32).reshape(-1, 3).T[..., None]
        # [goal, other goal]: how much each other goal counts, on the owner's side and the rival's.
        share = np.array([stake.share for stake in stakes]) * (1 - np.eye(len(stakes)))
        same = self._mine == self._mine.T
        sides = np.stack([share * same, share * ~same])
        self._sides = (sides * self._facts[0].T / 2).astype(np.float32)
        self._kin = (sides * _kinship([stake.card for stake in stakes]) / 2).astype(np.float32)

    def describe(self, positions: Positions) -> Description:
        coverage = self.shapes.coverage(positions)
        symbols, lacking, in_row = self.shapes.symbols, coverage.lacking, coverage.in_row
        complete = _union(lacking[0], axis=1) != 0
        room = _count_layouts(coverage.unblocked)
        is_open = (room > 0) & ~complete
        supplied = in_row > 0

        last = coverage.last_cells * is_open
        last_tiles = _union(symbols * (last != 0))
        last_cells = _union(last)
        spots, ready_spots = np.bitwise_count(last_cells), np.bitwise_count(_union(last * supplied))
        ready_tiles = _count_tiles(positions.row, last_tiles)
        uncontested = np.bitwise_count(last_cells & ~_shared(last_cells * self._held))

        next_tiles = _union(symbols * (coverage.next_cells != 0))
        far = _count_layouts(lacking[2:])
        far_supplied = _count_layouts(lacking[2:] & ~coverage.unsupplied)
        next_spots = np.bitwise_count(coverage.next_cells)

        # The scarcest hex: by the deck, by the row and by the board.
        supply = self._odds[symbols] * 3 + np.minimum(in_row, 2) * np.float32(0.4)
        supply += (symbols == 0) * np.float32(9)
        scarcest = (supply + (positions.filled != 0)).min(axis=0)

        stages = np.stack([is_open, spots > 0, ready_spots > 0, is_open & (far_supplied[0] > 0)])
        others = self._sides[:, None] @ stages.astype(np.float32)
        left = positions.left
        on_turn = self._mine == positions.my_turn
        columns: list[Any] = [
            *(spots > n for n in range(3)),
            *(ready_spots > n for n in range(2)),
            *(ready_tiles > n for n in range(3)),
            _root(spots),
            _root(uncontested),
            self._odds[last_tiles] * 4,
            *_root(far) / 3,
            *_root(far_supplied) / 3,
            far[0] > 0,
            _root(room) / 6,
            _root(np.bitwise_count(_union(coverage.next_cells))) / 2,
            _root(np.bitwise_count(_union(coverage.next_cells * supplied))) / 2,
            _root(next_spots.sum(axis=0, dtype=np.uint8)) / 3,
            _root(_count_tiles(positions.row, next_tiles)),
            self._odds[next_tiles] * 2,
            _root(in_row.sum(axis=0, dtype=np.uint8)),
            ((symbols != 0) & ~supplied).sum(axis=0, dtype=np.uint8) * np.float32(0.5),
            scarcest,
            supply.min(axis=0),
            np.where(symbols == 0, 0, np.log(self._odds[symbols] * 6 + 0.1)).sum(axis=0),
            *others.reshape(8, *is_open.shape),
            *self._kin @ is_open.astype(np.float32),
            *self._facts,
            (positions.row == 0).sum(axis=0) / 2,
            on_turn,
            on_turn == (left % 2 == 1),
            left / 9 - 1,
            2 / max(left, 1),
            left <= 2,
            left <= 4,
        ]
        features = np.empty((FEATURES, *is_open.shape), np.float32)
        for feature, column in zip(features, columns, strict=True):
            feature[...] = column
        return Description(features, complete, is_open, last_tiles)


def _odds(info: InformationSet) -> Floats:
    """For each of the 4,096 symbols, the chance that the deck's next tile fills it."""
    tiles = np.array(list(info.unseen), np.uint16)[:, None]
    copies = np.array(list(info.unseen.values()), np.float32)
    fits = (tiles & np.arange(WILD + 1, dtype=np.uint16)) != 0
    odds: Floats = copies / copies.sum() @ fits.astype(np.float32)
    return odds


def _kinship(cards: list[Card]) -> Floats:
    """[goal, goal]: how well two goals share tiles. A shared pair of neighbours counts most."""
    keys = [tuple(map(tuple, card["hexes"])) for card in cards]
    kinship = [[_kin(a, b) for b in keys] for a in keys]
    return np.array(kinship, np.float32).reshape(len(keys), len(keys))


@lru_cache(maxsize=4096)
def _kin(one: tuple[tuple[int, ...], ...], other: tuple[tuple[int, ...], ...]) -> float:
    def neighbours(hexes: tuple[tuple[int, ...], ...]) -> list[tuple[int, int]]:
        pairs = permutations(hexes, 2)
        return [(a[2], b[2]) for a, b in pairs if (a[0] - b[0], a[1] - b[1]) in _NEIGHBOURS]

    singles = sum(any(a[2] & b[2] for b in other) for a in one)
    doubles = sum(any(a & c and b & d for c, d in neighbours(other)) for a, b in neighbours(one))
    return (singles + doubles) / len(one)


def _shared(cells: Bits) -> Bits:
    """The cells that two goals or more want."""
    shared: Bits = _union(cells[1:] & np.bitwise_or.accumulate(cells)[:-1])
    return shared


def _count_layouts(layouts: Bits) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = np.bitwise_count(layouts).sum(axis=-2, dtype=np.uint8)
    return counts


def _count_tiles(row: Bits, symbols: Bits) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = ((row[:, None] & symbols) != 0).sum(axis=0, dtype=np.uint8)
    return counts


def _root(counts: NDArray[np.uint8]) -> Floats:
    return np.sqrt(counts.astype(np.float32))
