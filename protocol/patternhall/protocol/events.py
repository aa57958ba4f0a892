"""Events that can happen in any game."""

from patternhall.protocol.values import Tagged


class Started(Tagged, tag="started", frozen=True):
    """The last seat filled, or the creator started the race."""


class Resumed(Tagged, tag="resumed", frozen=True):
    """The clock runs again after an outage."""


class Forfeited(Tagged, tag="forfeited", frozen=True):
    """A seat is out of the game, for a reason that a result can have."""

    seat: int
    reason: str


class GameOver(Tagged, tag="game_over", frozen=True):
    """The update has the result."""


RoomEvent = Started | Resumed | Forfeited | GameOver
