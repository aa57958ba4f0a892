"""What every node knows of a player who is here, waits for a match, or is challenged."""

from msgspec import Struct

from patternhall.protocol.values import Options, Player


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


class OpenChallenge(Struct, frozen=True, array_like=True):
    room: str
    game: str
    mode: str
    options: Options
    challenger: Player
    challenged_id: str
    until_ms: int
