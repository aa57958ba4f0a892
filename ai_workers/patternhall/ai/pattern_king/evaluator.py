"""The evaluation function: how good positions are for the seat that searches.

A *world* is one guess at the opponent's secret goals. *Values* are arrays [2, world, ...], and more
is better for the seat. Index 0 is what the seat knows. Index 1 leaves out the seat's own secret
goals, and so is what the opponent chooses by.
"""

from collections import Counter
from random import Random

import numpy as np

from patternhall.ai.pattern_king.features import Describer, Description
from patternhall.ai.pattern_king.information_set import InformationSet, Stake
from patternhall.ai.pattern_king.network import Network, trained
from patternhall.ai.pattern_king.positions import Bits, Floats, Integers, Positions

CHUNK = 3_000
"""Goals × positions in one pass: about what stays in a core's cache."""
POINT = 0.008
"""When playing to win, what a point is worth on top of the win (1) or the loss (−1)."""


class Evaluator:
    """Without `rng` there is one average world. `to_win` values the win, and not the margin."""

    def __init__(
        self,
        info: InformationSet,
        rng: Random | None = None,
        to_win: bool = False,
        network: Network | None = None,
    ) -> None:
        self.info, self.to_win = info, to_win
        self.describer = Describer(info)
        self.now = self.describer.shapes.position(info.board, info.row, info.my_turn)
        self.fresh, self.fresh_odds = _kinds(info.unseen, self.describer.shapes.symbols)
        self.work = 0
        """Goals × positions so far: a measure of time that is the same on every machine."""
        self._network = network or trained()

        stakes = self.describer.stakes
        points = np.array([s.card["points"] * (1 if s.mine else -1) for s in stakes], np.float32)
        hidden = np.array([s.mine and s.secret for s in stakes], bool)
        held = _worlds(info, stakes, rng)
        held = np.stack([held, held * ~hidden])
        self._points, self._squares = held * points, held * points**2
        # The opponent allows half its points for a goal that it cannot see.
        leads = [info.lead, info.lead + points @ hidden / 2]
        self._lead = np.array(leads, np.float32).reshape(2, 1, 1)

    def place(self, before: Positions, tiles: Bits, cells: Integers, rows: Bits) -> Positions:
        return self.describer.shapes.place(before, tiles, cells, rows, not before.my_turn)

    def values(self, positions: Positions) -> Floats:
        goals, count = max(1, len(self.describer.stakes)), len(positions.empty)
        self.work += goals * count
        size = max(1, CHUNK // goals)
        parts = [positions.take(slice(start, start + size)) for start in range(0, count, size)]
        return np.concatenate([self._values(part) for part in parts], axis=-1)

    def turn_value(self, known: Floats, fresh: Floats, looks: Integers, mine: bool) -> Floats:
        """The value of a turn in which the mover sees `looks` new tiles before choosing.

        `known` holds the values of the face-up tiles, and `fresh` of each kind in `self.fresh`.
        A face-down draw is always open too.
        """
        drawn = (fresh @ self.fresh_odds)[..., None]
        stand = best(np.concatenate([known, drawn], axis=-1), mine)[..., None]
        liked = preference(fresh, mine)
        order = liked.argsort(axis=-1)
        better = np.where(liked > preference(stand, mine), fresh, stand)
        ranked = np.concatenate([stand, np.take_along_axis(better, order, axis=-1)], axis=-1)
        # The best of n tiles is no better than rank r with the chance (odds up to r) ** n.
        up_to = np.zeros(ranked[:1].shape, np.float32)
        np.cumsum(self.fresh_odds[order], axis=-1, out=up_to[..., 1:])
        odds = np.diff(up_to ** looks[..., None].astype(np.float32), prepend=np.float32(0))
        value: Floats = (ranked * odds).sum(axis=-1)
        return value

    def _values(self, positions: Positions) -> Floats:
        described = self.describer.describe(positions)
        if positions.left == 1:
            return self._last_turn(positions, described)
        chances = self._network.chances(described.features) * described.open + described.complete
        margin = self._lead + self._points @ chances
        return self._worth(margin, self._squares @ (chances * (1 - chances)))

    def _last_turn(self, positions: Positions, described: Description) -> Floats:
        """With one cell left there is nothing to estimate: each tile settles every goal."""
        slots, count = positions.row.shape
        tiles = np.hstack([positions.row.T, np.tile(self.fresh, (count, 1))])
        done = described.complete[..., None] | (described.last_tiles[..., None] & tiles != 0)
        margin = self._lead + self._points @ done.reshape(len(done), tiles.size).astype(np.float32)
        values = self._worth(margin, np.float32(0)).reshape(2, -1, *tiles.shape)
        known = rule_out(values[..., :slots], positions.row.T == 0, positions.my_turn)
        looks = (positions.row == 0).sum(axis=0) + 1
        return self.turn_value(known, values[..., slots:], looks, positions.my_turn)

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


def rule_out(values: Floats, impossible: np.typing.NDArray[np.bool_], mine: bool) -> Floats:
    return np.where(impossible, np.float32(-1e6 if mine else 1e6), values)


def preference(values: Floats, mine: bool) -> Floats:
    """What the mover wants as high as possible."""
    return values[:1] if mine else -values[1:]


def _worlds(info: InformationSet, stakes: list[Stake], rng: Random | None) -> Floats:
    """[world, goal]: who holds what. Every suspect is held in the same number of worlds."""
    if rng is None or not info.secrets:
        return np.array([[stake.share for stake in stakes]], np.float32)
    ring = [card["id"] for card in info.suspects]
    rng.shuffle(ring)
    hands = [(ring * 2)[start : start + info.secrets] for start in range(len(ring))]
    held = [[s.share == 1 or s.card["id"] in hand for s in stakes] for hand in hands]
    return np.array(held, np.float32)


def _kinds(unseen: Counter[int], symbols: Bits) -> tuple[Bits, Floats]:
    """One tile for all the unseen ones that fill the same hexes, and the odds of each kind."""
    tiles = sorted(unseen)
    fits = (np.array(tiles, np.uint32)[:, None] & symbols.ravel()) != 0
    examples: dict[bytes, int] = {}
    copies: Counter[int] = Counter()
    for tile, fit in zip(tiles, fits, strict=True):
        copies[examples.setdefault(fit.tobytes(), tile)] += unseen[tile]
    odds = np.array(list(copies.values()), np.float32)
    return np.array(list(copies), np.uint32), odds / odds.sum()
