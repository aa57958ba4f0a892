"""Events that can happen in any game."""

from patternhall.protocol.values import Tagged


class Started(Tagged, tag="started", frozen=True):
    """The game has begun. A room that starts at once sends none, so go by `status`."""


class Resumed(Tagged, tag="resumed", frozen=True):
    """The clock runs again after an outage."""


class Forfeited(Tagged, tag="forfeited", frozen=True):
    """A seat is out, for one of a result's reasons. A run sends `run_over` instead."""

    seat: int
    reason: str


class GameOver(Tagged, tag="game_over", frozen=True):
    """The update has the result."""


RoomEvent = Started | Resumed | Forfeited | GameOver
