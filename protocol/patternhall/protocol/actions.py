"""What `act` can carry, in any game. Whether an action is open to a seat is for the rules."""

from typing import Annotated

from msgspec import Meta

from patternhall.protocol.values import Tagged, Word

Slot = Annotated[int, Meta(ge=0, le=5)]
Cell = Annotated[int, Meta(ge=0, le=18)]


class Answer(Tagged, tag="answer", frozen=True):
    """Name a match by its top-left square, such as `C7`."""

    square: Word


class Pass(Tagged, tag="pass", frozen=True):
    """Hand the turn over, or leave the bonus window."""


class End(Tagged, tag="end", frozen=True):
    """Claim that every match has been found."""


class GiveUp(Tagged, tag="give_up", frozen=True):
    """Stop a run against the clock."""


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


HiddenPatternsAction = Answer | Pass | End | GiveUp
PatternKingAction = PickGoal | DrawGoal | Burn | DrawTile | Place | Restart | Finish
Action = HiddenPatternsAction | PatternKingAction
