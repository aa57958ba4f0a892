"""What Pattern King's AI costs in a duel, and what its hints and par score in High Score."""

import time
from collections import Counter
from random import Random
from statistics import mean, median
from typing import Any

from patternhall.ai.pattern_king import choose, solve
from patternhall.engine.mode import AnyMode, Setup
from patternhall.engine.pattern_king import DECKS
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.engine.pattern_king.high_score import HIGH_SCORE
from patternhall.protocol.jobs import Solve, Turn

DUELS, DEALS = 8, 100


def play(mode: AnyMode, state: Any, spent_ms: list[float]) -> Any:
    """Let `hard` play every seat until the board is full."""
    while state.phase in ("draft", "place"):
        seat = getattr(state, "turn", 0)
        view, actions = mode.view(state, seat, 0), mode.prompt(state, seat)
        turn = Turn(mode.facts.game, mode.facts.mode, "hard", seat, view, actions, None)
        began = time.process_time()
        action = choose(turn, len(spent_ms), None).action
        spent_ms.append(1000 * (time.process_time() - began))
        state = mode.apply(state, seat, action, 0).state
    return state


def dearest_goals(seed: int) -> Any:
    """A High Score game after a draft of the twelve dearest goals, worth 88 points."""
    deal = DECKS.shuffled(Random(seed))
    goals = sorted(deal["goals"], key=lambda card: -card["points"])
    deal["goals"] = goals[12:18] + goals[:12] + goals[18:]
    state = HIGH_SCORE.start(deal, Setup({}, (None,)))
    while state.phase == "draft":
        state = HIGH_SCORE.apply(state, 0, {"type": "draw_goal"}, 0).state
    return state


def spread(spent_ms: list[float]) -> str:
    return f"{median(spent_ms):.0f} ms median, {mean(spent_ms):.0f} mean, {max(spent_ms):.0f} most"


def main() -> None:
    spent_ms: list[float] = []
    for seed in range(DUELS):
        play(DUEL, DUEL.start(DUEL.deal(Random(seed), {}), Setup({}, (None, None))), spent_ms)
    print(f"hard, {len(spent_ms)} decisions: {spread(spent_ms)}")

    ends = [play(HIGH_SCORE, dearest_goals(seed), []) for seed in range(DEALS)]
    print(f"following hints: {mean(end.best for end in ends):.1f} of 88")
    pars: Counter[int] = Counter()
    spent_ms.clear()
    for end in ends:
        began = time.process_time()
        pars[solve(Solve("pattern-king", HIGH_SCORE.puzzle(end)), 0, None).score] += 1
        spent_ms.append(1000 * (time.process_time() - began))
    print(f"par, deals by score: {dict(pars)}; {spread(spent_ms)}")


if __name__ == "__main__":
    main()
