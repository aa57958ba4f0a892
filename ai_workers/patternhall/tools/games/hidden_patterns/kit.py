"""Tells the tools how to play and check Find Hidden Patterns."""

from collections.abc import Sequence
from typing import Any

from patternhall.engine.hidden_patterns.run import LIMIT_MS
from patternhall.protocol.catalogue import Action
from patternhall.protocol.hidden_patterns import Answer, End, Pass
from patternhall.protocol.pushes import Update
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.hidden_patterns.oracle import oracle_for
from patternhall.tools.games.kit import ClockProbe, Kit
from patternhall.tools.harness.naive import arrow_matches


def _quick_actions(update: Update[Any, Any]) -> Sequence[Action]:
    assert update.prompt is not None and update.view is not None
    if "answer" not in update.prompt.actions:
        return [Pass()]
    matches = arrow_matches(update.view.board, update.view.target)
    if update.mode == "show":
        return [Answer(matches[0]), End(), *[Pass()] * 4]
    hidden = set(matches) - set(update.view.found)
    return [Answer(min(hidden)) if hidden else End()]


KIT = Kit(
    mix={"show": 4, "practice": 1, "daily": 1, "race": 2},
    illegal={"type": "answer", "square": "J3"},
    oracle=oracle_for,
    load_players=SHOW,
    quick_actions=_quick_actions,
    stopwatch=lambda view: "time_ms" if view["phase"] == "search" else None,
    clock_probe=ClockProbe("practice", lambda view: LIMIT_MS - view["time_ms"]),
)
