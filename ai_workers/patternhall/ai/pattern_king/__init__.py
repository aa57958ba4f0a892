"""Pattern King's players, and the solvers behind hints, reviews and par."""

from patternhall.ai.pattern_king.play import LEVELS, choose, judge, solve

__all__ = ["LEVELS", "choose", "judge", "solve"]
