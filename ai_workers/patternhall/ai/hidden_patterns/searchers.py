"""A person searching a board: what catches their eye, when, and what they believe after that.

Each hidden match is noticed after a random wait of its own, and so is a near miss that passes for
one. So finds come quickly while many are left and the last one takes longest, as it does for us.
"""

import math
from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

from patternhall.engine.hidden_patterns.board import CORNERS, blocks, turns
from patternhall.engine.hidden_patterns.deal import MATCHES

UPRIGHT_EASE, TURNED_EASE = 1.6, 0.8
"""A match that lies as the target is drawn stands out. Over the four turns these average 1."""
OVERLAP_EASE = 0.6
"""A match that shares squares with a found one hides behind it."""
MIRROR_LURE = 4
"""How much more a mirror image tempts than a block with one wrong arrow."""

_MIRRORED = str.maketrans("EW", "WE")


class Searcher(NamedTuple):
    spot_ms: int
    """The mean wait until one particular match is noticed."""
    slip_ms: int
    """The mean wait until some near miss is taken for a match."""
    react_ms: int
    """The median time from deciding to acting."""
    patience_ms: int
    """How long a turn's search lasts if nothing turns up."""
    confidence: float
    """How sure the searcher must be that nothing is left, to call End."""


SEARCHERS = {
    "1": Searcher(65_000, 110_000, 2_200, 10_000, 0.50),
    "2": Searcher(33_000, 115_000, 1_900, 6_400, 0.54),
    "3": Searcher(23_000, 120_000, 1_600, 6_100, 0.58),
    "4": Searcher(17_000, 130_000, 1_400, 5_800, 0.62),
    "5": Searcher(13_300, 145_000, 1_250, 5_700, 0.66),
    "6": Searcher(11_000, 160_000, 1_100, 5_600, 0.70),
    "7": Searcher(9_100, 180_000, 1_000, 5_550, 0.74),
    "8": Searcher(7_500, 200_000, 900, 5_500, 0.78),
}


class Sighting(NamedTuple):
    after_ms: float
    square: str


def search(
    searcher: Searcher,
    board: Sequence[str],
    target: Sequence[str],
    found: Collection[str],
    rng: Random,
) -> Sighting | None:
    """The first thing that the searcher would take for a new match, however long that takes."""
    turned = [top + bottom for top, bottom in turns(target)]
    lures = _lures(turned)
    sightings = []
    near_misses = {}
    for square, block in blocks(board).items():
        if block in turned and square not in found:
            ease = UPRIGHT_EASE if block == turned[0] else TURNED_EASE
            if any(_overlap(square, other) for other in found):
                ease *= OVERLAP_EASE
            sightings.append(Sighting(rng.expovariate(ease / searcher.spot_ms), square))
        elif block in lures:
            near_misses[square] = lures[block]
    if near_misses:
        (square,) = rng.choices(list(near_misses), list(near_misses.values()))
        sightings.append(Sighting(rng.expovariate(1 / searcher.slip_ms), square))
    return min(sightings, default=None)


def belief(searcher: Searcher, found: int, fruitless_ms: float) -> float:
    """The chance that every match is found, after searching so long in vain.

    This is Bayes' rule over the counts that the rules allow, taken as equally likely. It never
    looks at the board.
    """
    if found not in MATCHES:
        return 0.0
    overlooked = math.exp(-fruitless_ms / searcher.spot_ms)
    return 1 / sum(overlooked**hidden for hidden in range(MATCHES.stop - found))


def _lures(turned: list[str]) -> dict[str, int]:
    """The blocks that nearly match, each with how much it tempts."""
    lures = {
        block[:index] + arrow + block[index + 1 :]: 1
        for block in turned
        for index in range(4)
        for arrow in "NESW"
    }
    for block in turned:
        lures[(block[1] + block[0] + block[3] + block[2]).translate(_MIRRORED)] = MIRROR_LURE
    return {block: lure for block, lure in lures.items() if block not in turned}


def _overlap(square: str, other: str) -> bool:
    (row, column), (other_row, other_column) = CORNERS[square], CORNERS[other]
    return abs(row - other_row) <= 1 and abs(column - other_column) <= 1
