"""The evaluation function: how good positions are for the seat that searches.

A *world* is one guess at the opponent's secret goals. *Values* are arrays [2, world, ...], and more
is better for the seat. Index 0 is what the seat knows. Index 1 leaves out the seat's own secret
goals, and so is what the opponent chooses by.
"""

import math
from collections import Counter
from random import Random

import numpy as np

from patternhall.ai.pattern_king.features import Describer
from patternhall.ai.pattern_king.information_set import InformationSet, Stake
from patternhall.ai.pattern_king.network import Network, trained
from patternhall.ai.pattern_king.positions import Batch, Bits, Flags, Floats, Integers, Position
from patternhall.engine.pattern_king.table import ROW

POINT = 0.008
"""When playing to win, what a point is worth on top of the win (1) or the loss (−1)."""


class Evaluator:
    """Values positions for one seat, across the worlds that may be true.

    Without `rng` there is one average world. `to_win` values the win, and not the margin.
    """

    def __init__(
        self,
        info: InformationSet,
        rng: Random | None = None,
        to_win: bool = False,
        network: Network | None = None,
    ) -> None:
        self.info, self.to_win = info, to_win
        self.describer = Describer(info)
        self.now = Position.of(info.board, info.row, info.my_turn)
        self.fresh, self.fresh_odds = _kinds(info.unseen, self.describer.shapes.symbols)
        self.work = 0
        """Goals × positions so far: a measure of time that is the same on every machine."""
        self._network = network or trained()

        stakes = self.describer.stakes
        points = np.array([stake.points for stake in stakes], np.float32)
        hidden = np.array([s.mine and s.secret for s in stakes], bool)
        held, self.world_odds = _worlds(stakes, rng)
        held = np.stack([held, held * ~hidden])
        self._points, self._squares = held * points, held * points**2
        # The opponent allows half its points for a goal that it cannot see.
        leads = [info.lead, info.lead + points @ hidden / 2]
        self._lead = np.array(leads, np.float32).reshape(2, 1, 1)

    def values(self, batch: Batch) -> Floats:
        self.work += max(1, len(self.describer.stakes)) * math.prod(batch.shape)
        if batch.left == 1:
            return self._last_turn(batch)
        chances = self.describer.describe(batch).chances(self._network)
        margin = self._lead + self._points @ chances
        values = self._worth(margin, self._squares @ (chances * (1 - chances)))
        return values.reshape(2, -1, *batch.shape)

    def expected(self, values: Floats) -> Floats:
        """Average over the worlds, from [world, ...] to [...]."""
        mean: Floats = self.world_odds @ values.reshape(len(values), -1)
        return mean.reshape(values.shape[1:])

    def turn_value(self, known: Floats, fresh: Floats, looks: Integers, mine: bool) -> Floats:
        """The value of a turn in which the mover sees `looks` new tiles before choosing.

        `known` holds the values of the face-up tiles, and `fresh` of each kind in `self.fresh`.
        A face-down draw is always open too.
        """
        drawn = (fresh @ self.fresh_odds)[..., None]
        drawn = np.broadcast_to(drawn, (*known.shape[:-1], 1))
        stand = best(np.concatenate([known, drawn], axis=-1), mine)
        liked = preference(fresh, mine)
        order = liked.argsort(axis=-1)
        ranked = np.take_along_axis(fresh, order, axis=-1)
        # The best of n tiles is no better than rank r with the chance (odds up to r) ** n.
        up_to = self.fresh_odds[order].cumsum(axis=-1) ** looks[..., None].astype(np.float32)
        odds = np.diff(up_to, prepend=np.float32(0)) * (looks[..., None] > 0)
        odds = odds * (preference(ranked, mine) > preference(stand, mine)[..., None])
        value: Floats = np.vecdot(ranked, odds) + stand * (1 - odds.sum(axis=-1))
        return value

    def _last_turn(self, batch: Batch) -> Floats:
        """With one cell left there is nothing to estimate: each tile settles every goal."""
        shapes, covered = self.describer.shapes, batch.covered()
        cases = shapes.cases(batch._replace(gone=np.zeros([1] * batch.gone.ndim, int)))
        coverage = shapes.coverage(cases)
        wanted = np.bitwise_or.reduce(shapes.symbols[:, cases.goals] * (coverage.last_cells != 0))
        tiles = np.concatenate([batch.before.row, self.fresh])
        done = coverage.lacking[0].any(axis=0)[:, None] | (wanted[:, None] & tiles != 0)
        points = np.tensordot(self._points, done.astype(np.float32)[cases.lookup], 1)
        values = self._worth(
            self._lead.reshape(2, *[1] * (points.ndim - 1)) + points, np.float32(0)
        )
        known = rule_out(values[..., :ROW], covered, batch.my_turn)
        return self.turn_value(known, values[..., ROW:], covered.sum(axis=-1) + 1, batch.my_turn)

    def _worth(self, margin: Floats, variance: Floats | np.float32) -> Floats:
        if not self.to_win:
            return margin
        # tanh(0.85 z) is within 2% of the normal distribution's 2Φ(z) − 1.
        worth: Floats = np.tanh(0.85 * margin / np.sqrt(variance + 0.05)) + POINT * margin
        return worth


def best(values: Floats, mine: bool) -> Floats:
    """The mover's choice along the last axis."""
    chosen = preference(values, mine).argmax(axis=-1, keepdims=True)
    return np.take_along_axis(values, chosen, axis=-1)[..., 0]


def rule_out(values: Floats, impossible: Flags, mine: bool) -> Floats:
    return np.where(impossible, np.float32(-1e6 if mine else 1e6), values)


def preference(values: Floats, mine: bool) -> Floats:
    """What the mover wants as high as possible."""
    return values[:1] if mine else -values[1:]


def _worlds(stakes: list[Stake], rng: Random | None) -> tuple[Floats, Floats]:
    """Draw who holds what, as [world, goal], with the odds of each world.

    They agree with every share. The shares lie end to end in a random order, under a comb with a
    tooth at each whole number. A world holds the goals under the teeth, and sliding the comb by one
    gives every world.
    """
    shares = np.array([stake.share for stake in stakes])
    if rng is None:
        return shares[None].astype(np.float32), np.ones(1, np.float32)
    order = rng.sample(range(len(stakes)), len(stakes))
    ends = np.empty_like(shares)
    ends[order] = shares[order].cumsum()
    edges = np.unique(np.append(ends % 1, (0, 1)).round(4))
    offsets = (edges[1:] + edges[:-1])[:, None] / 2
    held = (ends - offsets) % 1 < shares
    return held.astype(np.float32), np.diff(edges).astype(np.float32)


def _kinds(unseen: Counter[int], symbols: Bits) -> tuple[Bits, Floats]:
    """Pick one tile for all the unseen ones that fill the same hexes, with each kind's odds."""
    tiles = sorted(unseen)
    fits = (np.array(tiles, np.uint32)[:, None] & symbols.ravel()) != 0
    examples: dict[bytes, int] = {}
    copies: Counter[int] = Counter()
    for tile, fit in zip(tiles, fits, strict=True):
        copies[examples.setdefault(fit.tobytes(), tile)] += unseen[tile]
    odds = np.array(list(copies.values()), np.float32)
    return np.array(list(copies), np.uint32), odds / odds.sum()
