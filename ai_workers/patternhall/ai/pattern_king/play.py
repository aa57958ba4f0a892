"""The workers' three tasks: a turn at some level, a verdict on a placement, and par."""

from random import Random

from patternhall.ai.pattern_king.allocator import keep_freed_memory
from patternhall.ai.pattern_king.baseline import play_baseline
from patternhall.ai.pattern_king.deadline import Deadline
from patternhall.ai.pattern_king.draft import draft_best
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.inference import infer
from patternhall.ai.pattern_king.par import find_par
from patternhall.ai.pattern_king.search import play_best, rate_placements
from patternhall.ai.pattern_king.solo import play_alone
from patternhall.ai.pattern_king.weak_levels import (
    NOTICES_COMPLETION,
    PLANNERS,
    play_greedy,
    play_planned,
)
from patternhall.engine import levels
from patternhall.engine.pattern_king.table import Action, placing
from patternhall.protocol import jobs

LEVELS = (*levels.LEVELS, "greedy", "baseline")
"""`greedy` and `baseline` are there to measure with: no room seats them."""

PONDER_MS, FOLLOW_UP_MS = 1_800, 1_000
"""The usual pause before a turn's first action, and before one that follows a burn or a draw."""
CLOCK_SHARE = 1 / 3
"""A turn has up to three actions on one clock."""

keep_freed_memory()


def choose(turn: jobs.Turn, seed: int, budget_ms: int | None) -> jobs.Choice:
    rng = Random(seed)
    usual_ms = FOLLOW_UP_MS if turn.view["has_burned"] or turn.view["has_drawn"] else PONDER_MS
    delay_ms = int(usual_ms * rng.triangular(0.5, 2, 0.8))
    if turn.clock_ms is not None:
        share_ms = int(max(0, turn.clock_ms) * CLOCK_SHARE)
        delay_ms = min(delay_ms, share_ms)
        budget_ms = budget_ms and min(budget_ms, share_ms)
    return jobs.Choice(dict(_action(turn, rng, Deadline(budget_ms))), delay_ms)


def judge(task: jobs.Judge, seed: int, budget_ms: int | None) -> jobs.Verdict:
    """Compare a placement with the others open at that moment, so not with a burn or a draw."""
    deadline = Deadline(budget_ms)
    played = placing(task.played.get("slot"), task.played["cell"])
    evaluator = Evaluator(infer(task.view, task.seat), Random(seed))
    rated = rate_placements(evaluator, deadline, played)
    best, most = max(rated, key=lambda placement: placement[1])
    for action, value in rated:
        if action == played:
            lost = round(most - value, 1)
            return jobs.Verdict(dict(best if lost else played), lost)
    raise ValueError("that placement was not open in that view")


def solve(task: jobs.Solve, seed: int, budget_ms: int | None) -> jobs.Solution:
    return find_par(task.puzzle, Deadline(budget_ms))


def _action(turn: jobs.Turn, rng: Random, deadline: Deadline) -> Action:
    view, seat, may_burn = turn.view, turn.seat, "burn" in turn.actions
    if turn.mode == "high-score":
        return play_alone(view, may_burn)
    level = levels.rung(turn.level)
    if level in ("greedy", "1"):
        return play_greedy(view, seat, rng, NOTICES_COMPLETION if level == "1" else 1)
    if level in PLANNERS:
        return play_planned(PLANNERS[level], view, seat, may_burn, rng)
    if level == "baseline":
        return play_baseline(view, seat, may_burn)
    if view["phase"] == "draft":
        return draft_best(view, seat)
    return play_best(Evaluator(infer(view, seat), rng, to_win=True), may_burn, deadline)
