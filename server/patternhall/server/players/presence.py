"""What every node knows of a player who is here, or waits for a match."""

from msgspec import Struct

from patternhall.protocol.values import Player


class Visit(Struct, frozen=True, array_like=True):
    player: Player
    crowd: int
    """How many connections their address had when they came."""


class ShownPlace(Struct, frozen=True, array_like=True):
    """A place in the queue, as its player is shown it. Times are wall times."""

    game: str
    bot: bool
    mixed: bool
    ask: bool
    since_ms: int
    aborts: int
    delay_ms: int
    offered_until_ms: int | None
