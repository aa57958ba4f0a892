"""Tells the tools how to play and check Pattern King."""

from collections.abc import Sequence
from random import Random
from typing import Any

from patternhall.protocol.catalogue import Action
from patternhall.protocol.pattern_king import Burn, DrawGoal, DrawTile, PickGoal, Place
from patternhall.protocol.pushes import Update
from patternhall.tools.games.kit import Kit
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.games.pattern_king.oracle import TableOracle
from patternhall.tools.traffic import Message


def _quick_actions(update: Update[Any, Any]) -> Sequence[Action]:
    assert update.prompt is not None and update.view is not None
    view, actions = update.view, update.prompt.actions
    if "draw_goal" in actions:
        return [DrawGoal(), PickGoal(0)]
    place = Place(view.board.index(0), None if view.has_drawn else 0)
    return [place, Burn(0), DrawTile()] if "burn" in actions else [place]


def _on_a_full_board(view: Message, actions: Sequence[str], rng: Random) -> Message | None:
    if view["phase"] != "full":
        return None
    again = "restart" in actions and rng.random() < 0.2
    return {"type": "restart" if again else "finish"}


KIT = Kit(
    mix={"duel": 4, "high-score": 2},
    illegal={"type": "pass"},
    oracle=TableOracle,
    load_players=KING,
    quick_actions=_quick_actions,
    costly_levels=("6", "7", "8", "hard"),
    options={"duel": {"center": ("deck", "wild"), "turn_seconds": (None, None, 60, 120)}},
    clock_option={"duel": "turn_seconds"},
    turn=lambda view: view["turn"],
    scripted_action=_on_a_full_board,
)
