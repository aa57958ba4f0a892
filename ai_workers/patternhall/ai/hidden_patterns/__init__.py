"""The AI of Find Hidden Patterns (H16): a model of a person searching, from the view alone."""

from random import Random

from patternhall.ai.hidden_patterns.play import play_human, play_perfect, play_scripted
from patternhall.ai.hidden_patterns.searchers import SEARCHERS
from patternhall.engine import levels
from patternhall.protocol import jobs

__all__ = ["LEVELS", "choose"]

LEVELS = (*levels.LEVELS, "perfect", "scripted")
"""`scripted` is only a yardstick for the arena: no room seats it."""

CLOCK_SHARE = 0.85
"""The most of the time left that a delay takes, so that the action arrives before the bell."""


def choose(turn: jobs.Turn, seed: int, budget_ms: int | None) -> jobs.Choice:
    """Choose an action and its delay.

    A decision takes well under a millisecond, so the budget never binds.
    """
    rng = Random(seed)
    if turn.level == "perfect":
        action, delay_ms = play_perfect(turn, rng)
    elif turn.level == "scripted":
        action, delay_ms = play_scripted(turn, rng)
    else:
        action, delay_ms = play_human(turn, SEARCHERS[levels.rung(turn.level)], rng)
    if turn.clock_ms is not None:
        delay_ms = min(delay_ms, max(0, turn.clock_ms) * CLOCK_SHARE)
    return jobs.Choice(action, int(delay_ms))
