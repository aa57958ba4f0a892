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
    """What you see of a duel or of High Score."""

    phase: Literal["draft", "place", "full", "over"]
    turn: int | None
    """The seat that is to act."""
    board: list[int]
    goal_row: list[Goal]
    tile_row: list[int]
    drawn: int | None
    """The face-down tile, if you drew it."""
    burned: list[int]
    decks: str
    """The name of the decks that were dealt from."""
    scores: list[int]
    best: int | None
    """High Score's best score of any attempt."""
    goals: list[list[Goal | None]]
    secret: list[list[int]]
    """For each seat, the indexes in its `goals` that only it sees."""
    has_burned: bool
    """The seat on turn has burned in this turn. `has_drawn` is alike."""
    has_drawn: bool
    last: Placement | None
    """The newest tile on the board."""
    burned_goals: list[Goal]
    goals_left: int
    tiles_left: int
    extra_wild: bool
    """The centre began with a wild from outside the deck."""
    timeouts: list[int]
    """Each seat's timeouts in a row."""
    phase_ms: int | None
    """The full length of a turn, if there is a clock."""
    restarts: int
    par_open: bool
    """High Score's board has been filled once."""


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
