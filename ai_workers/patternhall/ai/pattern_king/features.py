"""The numbers that describe one goal in one position to the network.

The weights were trained on exactly these, in this order: after any change here, train again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternhall.ai.pattern_king.bitboards import Cases, Shapes
from patternhall.ai.pattern_king.information_set import InformationSet
from patternhall.ai.pattern_king.kinship import kinship
from patternhall.ai.pattern_king.network import Network
from patternhall.ai.pattern_king.positions import Batch, Bits, Flags, Floats, Integers

FEATURES = 47
_union = np.bitwise_or.reduce


class Description(NamedTuple):
    """The goals of a batch, as the network reads them.

    Each array ends in [goal, position], with the batch flattened.
    """

    features: Floats
    complete: Flags
    open: Flags

    def chances(self, network: Network) -> Floats:
        chances: Floats = network.chances(self.features) * self.open + self.complete
        return chances


class _Alone(NamedTuple):
    """A goal with no regard to the others. Each array ends in [case]."""

    features: Floats
    complete: Flags
    stages: Flags
    """Whether it is open, one tile short, short of one face-up tile, and short of two."""
    last_cells: Bits


class Describer:
    """Describes positions to the network, and holds what all those of one search share."""

    def __init__(self, info: InformationSet) -> None:
        self.stakes = stakes = sorted(info.stakes, key=lambda s: -len(s.card["hexes"]))
        self.shapes = Shapes([stake.card for stake in stakes])
        self._odds = _odds(info)
        symbols = self.shapes.symbols
        self._supply = self._odds[symbols] * 3 + (symbols == 0) * np.float32(9)
        self._ease = np.where(symbols == 0, 0, np.log(self._odds[symbols] * 6 + 0.1)).sum(axis=0)
        self._mine = np.array([stake.mine for stake in stakes], bool)[:, None]
        self._shares = np.array([stake.share for stake in stakes], np.float32)[:, None]
        facts = [(s.card["points"] / 5, len(s.card["hexes"]) - 3, s.secret) for s in stakes]
        self._facts = np.array(facts, np.float32).reshape(-1, 3).T[..., None]
        # [goal, other goal]: how much each other goal counts, on the owner's side and the rival's.
        same = self._mine == self._mine.T
        sides = np.array([same & ~np.eye(len(stakes), dtype=bool), ~same], np.float32) / 2
        self._sides = sides * self._facts[0].T
        self._kin = sides * kinship([stake.card for stake in stakes])

    def describe(self, batch: Batch, shares: Floats | None = None) -> Description:
        """Work out each goal's features in each position.

        `shares`, as [goal, position], takes the place of the stakes' own.
        """
        shares = self._shares if shares is None else shares
        cases, shape, left = self.shapes.cases(batch), batch.shape, batch.left
        alone = self._alone(cases)
        index = cases.lookup.reshape(len(self.stakes), np.prod(shape))
        stages, last_cells = alone.stages.take(index, axis=1), alone.last_cells[index]
        held = stages * shares
        on_turn = self._mine == batch.my_turn
        columns: list[Any] = [
            _root(np.bitwise_count(last_cells & ~_shared(last_cells * (shares == 1)))),
            *(self._sides[:, None] @ held).reshape(8, *index.shape),
            *self._kin @ held[0],
            *self._facts,
            np.broadcast_to(batch.covered().sum(axis=-1, dtype=np.float32) / 2, shape).ravel(),
            on_turn,
            on_turn == (left % 2 == 1),
            left / 9 - 1,
            2 / max(left, 1),
            left <= 2,
            left <= 4,
        ]
        features = np.empty((FEATURES, *index.shape), np.float32)
        first = len(alone.features)
        alone.features.take(index, axis=1, out=features[:first], mode="clip")
        for feature, column in zip(features[first:], columns, strict=True):
            feature[...] = column
        return Description(features, alone.complete[index], stages[0])

    def _alone(self, cases: Cases) -> _Alone:
        coverage = self.shapes.coverage(cases)
        symbols, lacking = self.shapes.symbols.take(cases.goals, axis=1), coverage.lacking
        complete = _union(lacking[0]) != 0
        room = _count_layouts(coverage.unblocked)
        is_open = (room > 0) & ~complete
        in_row, supplied = np.bitwise_count(cases.slots), cases.slots != 0

        last = coverage.last_cells * is_open
        last_cells, is_last = _union(last), last != 0
        spots, ready_spots = np.bitwise_count(last_cells), np.bitwise_count(_union(last * supplied))
        ready_tiles = np.bitwise_count(_union(cases.slots * is_last))

        next_cells, is_next = coverage.next_cells, coverage.next_cells != 0
        far = _count_layouts(lacking[2:])
        far_supplied = _count_layouts(lacking[2:] & ~coverage.unsupplied)

        # The scarcest hex: by the deck, by the row and by the board.
        supply = self._supply.take(cases.goals, axis=1) + np.minimum(in_row, 2) * np.float32(0.4)
        scarcest = (supply + (cases.filled != 0)).min(axis=0)

        features = [
            *(spots > n for n in range(3)),
            *(ready_spots > n for n in range(2)),
            *(ready_tiles > n for n in range(3)),
            _root(spots),
            self._odds.take(_union(symbols * is_last)) * 4,
            *_root(far) / 3,
            *_root(far_supplied) / 3,
            far[0] > 0,
            _root(room) / 6,
            _root(np.bitwise_count(_union(next_cells))) / 2,
            _root(np.bitwise_count(_union(next_cells * supplied))) / 2,
            _root(np.bitwise_count(next_cells).sum(axis=0, dtype=np.uint8)) / 3,
            _root(np.bitwise_count(_union(cases.slots * is_next))),
            self._odds.take(_union(symbols * is_next)) * 2,
            _root(in_row.sum(axis=0, dtype=np.uint8)),
            ((symbols != 0) & ~supplied).sum(axis=0, dtype=np.uint8) * np.float32(0.5),
            scarcest,
            supply.min(axis=0),
            self._ease[cases.goals],
        ]
        stages = np.array([is_open, spots > 0, ready_spots > 0, is_open & (far_supplied[0] > 0)])
        return _Alone(np.array(features, np.float32), complete, stages, last_cells)


def _odds(info: InformationSet) -> Floats:
    """For each of the 4,096 symbols, the chance that the deck's next tile fills it."""
    tiles, copies = np.array(list(info.unseen)), np.array(list(info.unseen.values()), np.float32)
    # A tile misses a symbol if it misses both its upper six bits and its lower six.
    halves = np.arange(64)[:, None]
    upper, lower = (halves & tiles >> 6 == 0) * copies, (halves & tiles == 0).astype(np.float32)
    odds: Floats = (copies.sum() - upper @ lower.T).ravel() / copies.sum()
    return odds


def _shared(cells: Bits) -> Bits:
    """The cells that two goals or more want."""
    shared: Bits = _union(cells[1:] & np.bitwise_or.accumulate(cells)[:-1])
    return shared


def _count_layouts(layouts: Bits) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = np.bitwise_count(layouts).sum(axis=-2, dtype=np.uint8)
    return counts


def _root(counts: Integers) -> Floats:
    return np.sqrt(counts.astype(np.float32))
