"""Elo ratings for any number of players, with 95% intervals.

The ratings are Bradley and Terry's, by maximum likelihood, and average 0. All the games of one deal
may go the same way, so the intervals come from how the deals differ: a sandwich estimate.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patternhall.tools.arena.strength import Z95

ELO_PER_LOGIT = 400 / math.log(10)
MOST_STEPS = 200


class PairScore(NamedTuple):
    deal: int
    a: int
    b: int
    points: float
    """A's, from 0 to 2."""


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


def rate(pairs: Sequence[PairScore]) -> dict[int, Rating]:
    """Rate those who have played. Their games must connect them all."""
    if not pairs:
        return {}
    table = np.array(pairs)
    _, deal = np.unique(table[:, 0], return_inverse=True)
    met, pairing = np.unique(table[:, 1:3].astype(int), axis=0, return_inverse=True)
    players, points = np.unique(met), table[:, 3]
    sides = (met[:, :1] == players).astype(float) - (met[:, 1:] == players)
    # Made-up drawn games, one for each player but the first, keep a clean sweep finite.
    drawn = (len(players) - 1) / len(met)
    games = 2 * np.bincount(pairing) + drawn
    won = np.bincount(pairing, points) + drawn / 2

    strength = np.zeros(len(players))
    for _ in range(MOST_STEPS):
        chance = 1 / (1 + np.exp(-sides @ strength))
        spread = chance * (1 - chance)
        # Adding a constant pins the mean, which the games leave open.
        inverse = np.linalg.inv(sides.T * (games * spread) @ sides + 1)
        step = inverse @ sides.T @ (won - games * chance)
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break

    surprise = np.zeros((deal.max() + 1, len(players)))
    np.add.at(surprise, deal, sides[pairing] * (points - 2 * chance[pairing])[:, None])
    # As in `Tally`, two made-up pairs of the widest spread keep a short run from looking certain.
    doubt = sides.T * (2 * 4 * spread + drawn / 2) @ sides
    variance = np.diag(inverse @ (surprise.T @ surprise + doubt) @ inverse)
    elos, halves = ELO_PER_LOGIT * strength, ELO_PER_LOGIT * Z95 * np.sqrt(variance)
    return {
        int(player): Rating(float(elo), float(elo - half), float(elo + half))
        for player, elo, half in zip(players, elos, halves, strict=True)
    }
