"""What one viewer may see of a table (K11, K12)."""

from collections.abc import Sequence
from typing import TypedDict

from patternhall.engine.pattern_king.table import Goal, Phase, Placement, Table


class View(TypedDict):
    phase: Phase
    turn: int | None
    board: Sequence[int]
    goal_row: Sequence[Goal]
    tile_row: Sequence[int]
    drawn: int | None
    burned: Sequence[int]
    decks: str
    scores: Sequence[int]
    best: int | None
    goals: Sequence[Sequence[Goal | None]]
    secret: Sequence[Sequence[int]]
    has_burned: bool
    has_drawn: bool
    last: Placement | None
    burned_goals: Sequence[Goal]
    goals_left: int
    tiles_left: int
    extra_wild: bool
    timeouts: Sequence[int]
    phase_ms: int | None
    restarts: int
    par_open: bool


def view_table(
    table: Table,
    seat: int | None,
    phase: Phase,
    turn: int,
    *,
    extra_wild: bool = False,
    timeouts: Sequence[int] = (0,),
    turn_ms: int | None = None,
    best: int | None = None,
    restarts: int = 0,
    par_open: bool = False,
) -> View:
    playing = phase != "over"
    secret = table.secret if playing else ((),) * len(table.secret)
    goals: list[Sequence[Goal | None]] = list(table.goals)
    for owner, hidden in enumerate(secret):
        if hidden and owner != seat:
            goals[owner] = [None if i in hidden else goal for i, goal in enumerate(goals[owner])]
    return {
        "phase": phase,
        "turn": turn if playing else None,
        "board": table.board,
        "goal_row": table.goal_row,
        "tile_row": table.tile_row,
        "drawn": table.drawn if playing and seat == turn else None,
        "burned": table.burned,
        "decks": table.deal["decks"],
        "scores": table.scores,
        "best": best,
        "goals": goals,
        "secret": secret,
        "has_burned": playing and table.has_burned,
        "has_drawn": playing and table.drawn is not None,
        "last": table.last,
        "burned_goals": table.burned_goals,
        "goals_left": len(table.deal["goals"]) - table.next_goal,
        "tiles_left": len(table.deal["tiles"]) - table.next_tile,
        "extra_wild": extra_wild,
        "timeouts": timeouts,
        "phase_ms": turn_ms if playing else None,
        "restarts": restarts,
        "par_open": par_open,
    }
