"""From what a player notices to an action and its delay, in the show and against the clock."""

from random import Random

from patternhall.ai.hidden_patterns.searchers import Searcher, belief, search
from patternhall.engine.hidden_patterns import find_matches
from patternhall.protocol.jobs import Plain, Turn

Decision = tuple[Plain, float]
"""An action, and the game time in milliseconds that it takes."""

GLANCE_MS = 2_200
"""The search that fits into a bonus window."""
CAUTION_PER_POINT = 0.8
"""Each point lost in a round shrinks the doubt that a searcher puts up with at End.

A view does not tell of an earlier wrong End, but the scores do, and nobody likes to repeat one.
"""
MAX_STEPS = 100
"""Against the clock, a searcher weighs End at most this often before calling it anyway."""


def play_human(turn: Turn, searcher: Searcher, rng: Random) -> Decision:
    play = _show_turn if turn.mode == "show" else _run_step
    action, searched_ms = play(turn, searcher, rng)
    return action, searched_ms + searcher.react_ms * rng.lognormvariate(0, 0.25)


def play_perfect(turn: Turn, rng: Random) -> Decision:
    hidden = _hidden(turn)
    delay_ms = rng.uniform(400, 1_200)
    if not hidden:
        return {"type": "end"}, delay_ms
    return _answer(rng.choice(hidden)) if "answer" in turn.actions else {"type": "pass"}, delay_ms


def play_scripted(turn: Turn, rng: Random) -> Decision:
    """Play a script that finds a match on half of its turns, and otherwise passes.

    It never slips or calls End.
    """
    if turn.mode != "show":
        raise ValueError("the scripted player plays only the show")
    hidden = _hidden(turn)
    if hidden and "answer" in turn.actions and rng.random() < 0.5:
        return _answer(rng.choice(hidden)), 3_000
    return {"type": "pass"}, 3_000


def _show_turn(turn: Turn, searcher: Searcher, rng: Random) -> Decision:
    view, found = turn.view, _found(turn)
    may_answer = "answer" in turn.actions
    patience_ms = (searcher.patience_ms if may_answer else GLANCE_MS) * rng.uniform(0.75, 1.1)
    sighting = search(searcher, view["board"], view["target"], found, rng)
    if sighting and sighting.after_ms < patience_ms:
        return _answer(sighting.square) if may_answer else {"type": "pass"}, sighting.after_ms
    # Each pass in a row, by either seat, was one more search that found nothing.
    sure = belief(searcher, len(found), patience_ms * (1 + view["passes"]))
    points_lost = len(found) - sum(view["round_scores"][-1])
    doubt = (1 - searcher.confidence) * CAUTION_PER_POINT**points_lost * rng.uniform(0.7, 1.3)
    return {"type": "end" if 1 - sure < doubt else "pass"}, patience_ms


def _run_step(turn: Turn, searcher: Searcher, rng: Random) -> Decision:
    """Decide the next action of a run.

    There is no passing here: the search goes on until something turns up or End seems right.
    """
    view, found = turn.view, _found(turn)
    sighting = search(searcher, view["board"], view["target"], found, rng)
    step_ms = searcher.spot_ms * rng.uniform(0.1, 0.3)
    for step in range(1, MAX_STEPS):
        if sighting and sighting.after_ms < step * step_ms:
            return _answer(sighting.square), sighting.after_ms
        if belief(searcher, len(found), step * step_ms) >= searcher.confidence:
            break
    return {"type": "end"}, step * step_ms


def _found(turn: Turn) -> list[str]:
    found = turn.view["found"]
    return [find["square"] for find in found] if turn.mode == "show" else list(found)


def _hidden(turn: Turn) -> list[str]:
    found = _found(turn)
    matches = find_matches(turn.view["board"], turn.view["target"])
    return [square for square in matches if square not in found]


def _answer(square: str) -> Plain:
    return {"type": "answer", "square": square}
