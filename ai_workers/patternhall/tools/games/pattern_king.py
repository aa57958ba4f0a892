"""Pattern King for the tools: its scores recounted, its secrets, and a quick opponent."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from msgspec.msgpack import encode

from patternhall.protocol.catalogue import Action
from patternhall.protocol.pattern_king import Burn, DrawGoal, DrawTile, PickGoal, Place
from patternhall.protocol.pushes import Update
from patternhall.tools.games.kit import Kit, Scores, Secrets, SecretsAt
from patternhall.tools.harness.naive import is_complete
from patternhall.tools.replay import WAITING, Replay, plain
from patternhall.tools.traffic import Message

TILES_THAT_TELL = 10
"""So many tiles in the deck's order cannot stand in a frame by chance."""


def _recount(replay: Replay) -> Scores:
    return _duel(replay) if replay.record.mode == "duel" else _high_score(replay)


def _points(replay: Replay, step: int, seat: int) -> int:
    """Recount a seat's points from the board.

    Tiles never leave the board, so a goal that was ever complete still is.
    """
    view = plain(replay.matches[step].view(seat, 0))
    return sum(g["points"] for g in view["goals"][seat] if is_complete(view["board"], g["hexes"]))


def _duel(replay: Replay) -> Scores:
    return [_points(replay, -1, seat) for seat in (0, 1)]


def _high_score(replay: Replay) -> Scores:
    restart = {"type": "restart"}
    ends = [step for step, move in enumerate(replay.moves) if move.get("action") == restart]
    return [max(_points(replay, step, 0) for step in (*ends, -1))]


def _secrets(replay: Replay) -> SecretsAt:
    deal = replay.record.deal
    looks = {card["id"]: encode(card["hexes"]) for card in deal["goals"]}
    # A goal drawn face down is secret until it is first complete: a restart does not hide it again.
    shown_at: dict[object, int] = {}
    for number, (match, step) in enumerate(replay.history):
        for event in (event.body for event in step.events):
            if event["type"] == "goal_drawn":
                shown_at[match.state.table.goals[event["seat"]][-1]["id"]] = len(replay.moves)
            elif event["type"] == "completed":
                shown_at[event["goal"]] = min(number, shown_at.get(event["goal"], 0))

    def secrets_at(step: int, seat: int | None) -> Secrets:
        table = replay.matches[max(step, 0)].state.table
        top_goal, top_tile = (0, 0) if step == WAITING else (table.next_goal, table.next_tile)
        secrets = [("a goal from the deck", looks[card["id"]]) for card in deal["goals"][top_goal:]]
        tiles = deal["tiles"][top_tile : top_tile + TILES_THAT_TELL]
        secrets.append(("the order of the tile deck", b"".join(map(encode, tiles))))
        return secrets + [
            (f"the face-down goal {goal['id']} of seat {owner}", looks[goal["id"]])
            for owner, goals in enumerate(table.goals)
            for goal in goals
            if owner != seat and step < shown_at.get(goal["id"], WAITING)
        ]

    return secrets_at


def _short_secrets(update: Message, seat: int | None) -> Iterator[str]:
    if update["view"]["drawn"] is not None and update["view"]["turn"] != seat:
        yield "another seat's face-down tile"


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
    recount=_recount,
    secrets=_secrets,
    short_secrets=_short_secrets,
    quick_actions=_quick_actions,
    costly_levels=("hard",),
    options={"duel": {"center": ("deck", "wild"), "turn_seconds": (None, None, 60, 120)}},
    clock_option={"duel": "turn_seconds"},
    turn=lambda view: view["turn"],
    scripted_action=_on_a_full_board,
)
