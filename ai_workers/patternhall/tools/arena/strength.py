"""From pairs of games to a score, an Elo difference with its interval, and a sequential test.

The two games of a pair share a deal, so they are not independent. The unit of every statistic here
is therefore the pair, whose mean score is one of 0, ¼, ½, ¾ and 1.
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal, NamedTuple

Z95 = NormalDist().inv_cdf(0.975)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_ELO = 1200.0
"""Stands for a clean sweep, whose Elo difference is infinite and would not fit in JSON."""
SPRT_ERROR = 0.05
"""The chance of either wrong verdict."""
SPRT_BOUND = math.log((1 - SPRT_ERROR) / SPRT_ERROR)


class Pair(NamedTuple):
    """A's side of both games: first from seat 0, then from seat 1."""

    scores: tuple[float, float]
    """1 for a win, 0.5 for a draw and 0 for a loss."""
    margins: tuple[int, int]
    """A's points less B's."""


class Interval(NamedTuple):
    low: float
    high: float


@dataclass
class Tally:
    """A's results so far."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    margin: int = 0
    pairs: list[int] = field(default_factory=lambda: [0] * len(PAIR_SCORES))
    """How many pairs ended with each of PAIR_SCORES."""

    def add(self, pair: Pair) -> None:
        self.wins += pair.scores.count(1.0)
        self.draws += pair.scores.count(0.5)
        self.losses += pair.scores.count(0.0)
        self.margin += sum(pair.margins)
        self.pairs[round(2 * sum(pair.scores))] += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    def interval(self) -> Interval:
        """The score's 95% interval.

        It is Wilson's, for as many coin tosses as would vary as little as these pairs do.
        """
        mean, variance = self._moments()
        return wilson(self.score, sum(self.pairs) * mean * (1 - mean) / variance)

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """The evidence for a difference of `elo1` over one of `elo0`, by the normal model."""
        score0, score1 = expected_score(elo0), expected_score(elo1)
        _, variance = self._moments()
        lead = self.score - (score0 + score1) / 2
        return sum(self.pairs) * (score1 - score0) * lead / variance

    def verdict(self, elo0: float, elo1: float) -> Literal["H0", "H1"] | None:
        """Wald's sequential test: which of the two differences to accept, if either yet."""
        evidence = self.log_likelihood_ratio(elo0, elo1)
        return "H1" if evidence >= SPRT_BOUND else "H0" if evidence <= -SPRT_BOUND else None

    def _moments(self) -> tuple[float, float]:
        # One made-up pair at each extreme keeps a short run of equal pairs from looking certain.
        counts = [count + (s in (0, 1)) for count, s in zip(self.pairs, PAIR_SCORES, strict=True)]
        shares = [(count / sum(counts), s) for count, s in zip(counts, PAIR_SCORES, strict=True)]
        mean = sum(share * s for share, s in shares)
        return mean, sum(share * (s - mean) ** 2 for share, s in shares)


def wilson(score: float, trials: float) -> Interval:
    """The 95% interval of a share, which stays honest near 0 and 1."""
    pull = Z95**2 / trials
    centre = (score + pull / 2) / (1 + pull)
    half = math.sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    return Interval(max(0.0, centre - half), min(1.0, centre + half))


def expected_score(elo_difference: float) -> float:
    return 1 / (1 + math.pow(10, -elo_difference / 400))


def elo(score: float) -> float:
    floor = expected_score(-MAX_ELO)
    score = min(max(score, floor), 1 - floor)
    return 400 * math.log10(score / (1 - score))
