"""The actions, views, events and updates of Pattern King.

A symbol is a 12-bit set of pairs: bit `3 × colour + design`, with the colours blue, green, yellow
and red, and the designs triangles, dots and stripes. Cells 0–18 run in reading order.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from patternhall.protocol.events import RoomEvent
from patternhall.protocol.family import Family
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Tagged

Slot = Annotated[int, Meta(ge=0, le=5)]
Cell = Annotated[int, Meta(ge=0, le=18)]


class PickGoal(Tagged, tag="pick_goal", frozen=True):
    """Take a face-up goal."""

    slot: Slot


class DrawGoal(Tagged, tag="draw_goal", frozen=True):
    """Take a goal face down."""


class Burn(Tagged, tag="burn", frozen=True):
    """Replace a face-up card: a goal in the solo draft, else a tile."""

    slot: Slot


class DrawTile(Tagged, tag="draw_tile", frozen=True):
    """Take a tile face down. It must then be placed."""


class Place(Tagged, tag="place", frozen=True, omit_defaults=True):
    """Put a face-up tile on an empty cell, or without `slot` the drawn one."""

    cell: Cell
    slot: Slot | None = None


class Restart(Tagged, tag="restart", frozen=True):
    """High Score: clear the board and play the same cards again."""


class Finish(Tagged, tag="finish", frozen=True):
    """High Score: end the game with the best score so far."""


PatternKingAction = PickGoal | DrawGoal | Burn | DrawTile | Place | Restart | Finish


class Goal(Struct, frozen=True):
    """A goal card.

    `hexes` holds [q, r, symbol]. Once the goal is complete, `cells` has a cell for each.
    """

    id: int
    points: int
    hexes: list[tuple[int, int, int]]
    cells: list[int] | None


class Placement(Struct, frozen=True):
    seat: int
    cell: int


class KingView(Struct, frozen=True):
    """The view of both modes. `goals`, `secret`, `scores` and `timeouts` have one entry a seat.

    `secret` holds the places in a seat's `goals` that only that seat sees: to others they are nil.
    `has_burned` and `has_drawn` tell what the seat on turn has done in this turn, and `drawn` is
    the tile, if that seat is yours. `last` is the newest tile on the board. `goals_left` and
    `tiles_left` count the cards still face down in the decks. `extra_wild` is true when the centre
    began with a wild from outside the deck. `timeouts` counts a seat's timeouts in a row, and
    `phase_ms` is the full length of a turn, or nil without a clock.

    In High Score, `best` is the best score of any attempt, this one included, `restarts` counts
    the restarts so far, and `par_open` is true once the board has been filled. In a duel they are
    nil, 0 and false, and `burned_goals` is empty.
    """

    phase: Literal["draft", "place", "full", "over"]
    turn: int | None
    board: list[int]
    goal_row: list[Goal]
    tile_row: list[int]
    drawn: int | None
    burned: list[int]
    decks: str
    scores: list[int]
    best: int | None
    goals: list[list[Goal | None]]
    secret: list[list[int]]
    has_burned: bool
    has_drawn: bool
    last: Placement | None
    burned_goals: list[Goal]
    goals_left: int
    tiles_left: int
    extra_wild: bool
    timeouts: list[int]
    phase_ms: int | None
    restarts: int
    par_open: bool


class GoalPicked(Tagged, tag="goal_picked", frozen=True):
    """The seat took a face-up goal. `goal` is the card's id."""

    seat: int
    slot: int
    goal: int


class GoalDrawn(Tagged, tag="goal_drawn", frozen=True):
    """The seat took a goal face down. It is the last of that seat's `goals`."""

    seat: int


class GoalBurned(Tagged, tag="goal_burned", frozen=True):
    """The seat replaced a face-up goal. `goal` is the card's id."""

    seat: int
    slot: int
    goal: int


class TileBurned(Tagged, tag="tile_burned", frozen=True):
    seat: int
    slot: int
    tile: int


class TileDrawn(Tagged, tag="tile_drawn", frozen=True):
    """The seat took a tile face down. Its own view has the tile in `drawn`."""

    seat: int


class Placed(Tagged, tag="placed", frozen=True):
    """The seat placed a tile. `slot` is nil for a tile that was drawn face down."""

    seat: int
    slot: int | None
    tile: int
    cell: int


class Completed(Tagged, tag="completed", frozen=True):
    """A goal was completed.

    `seat` owns the goal, whoever placed the tile, and `goal` is the card's id.
    """

    seat: int
    goal: int
    points: int
    cells: list[int]


class TimedOut(Tagged, tag="timed_out", frozen=True):
    """The seat's clock ran out. The events of the move made for it, or of its forfeit, follow."""

    seat: int
    in_a_row: int


class Restarted(Tagged, tag="restarted", frozen=True):
    """The seat began a new attempt. `score` is that of the attempt that was given up."""

    score: int


KingEvent = (
    RoomEvent
    | GoalPicked
    | GoalDrawn
    | GoalBurned
    | TileBurned
    | TileDrawn
    | Placed
    | Completed
    | TimedOut
    | Restarted
)


class KingUpdate(Update[KingView, KingEvent], frozen=True):
    """Pattern King, for two or alone."""

    game: Literal["pattern-king"]
    mode: Literal["duel", "high-score"]


FAMILIES = (Family("King", KingUpdate, get_args(PatternKingAction)),)
