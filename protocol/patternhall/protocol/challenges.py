"""Challenging a player, and the few phrases that players can say to each other."""

from typing import Any, Literal

from patternhall.protocol.requests import Request, RoomRequest
from patternhall.protocol.values import Options, Player, Tagged, Word

Phrase = Literal["hello", "good_luck", "well_played", "oops", "thanks", "good_game"]


class Challenge(Request, tag="challenge", frozen=True):
    """Challenge a player to a show or a duel.

    An update follows. You get `forbidden` if they allow no challenges, or there is a block. Reply:
    Created.
    """

    player: Word
    game: Word
    options: dict[str, Any] | None = None
    """A duel has 60 seconds a turn by default."""
    key: Word | None = None
    slow: bool = False
    """A duel with no clock, which starts even if you are offline."""


class Decline(RoomRequest, tag="decline", frozen=True):
    """Turn down a challenge or a rematch. A room for two closes. Reply: Ok."""


class AllowChallenges(Request, tag="allow_challenges", frozen=True):
    """Say whether others may challenge you.

    By default people allow it, and bots do not. Reply: Ok.
    """

    allow: bool


class Say(RoomRequest, tag="say", frozen=True):
    """Send a fixed phrase to the players of a room in which you have a seat.

    Spectators do not get it. Reply: Ok.
    """

    phrase: Phrase


class Challenged(Tagged, tag="challenged", frozen=True, omit_defaults=True):
    """A player waits for you to `join` or `decline`. It comes again after each `hello`."""

    room: str
    game: str
    mode: str
    options: Options
    player: Player
    expires_ms: int
    slow: bool = False


class ChallengeEnded(Tagged, tag="challenge_ended", frozen=True):
    """A challenge is over. An outage can lose this message, so heed `expires_ms` too."""

    room: str
    reason: str
    """`accepted`, `declined`, `withdrawn` or `expired`."""


class Said(Tagged, tag="said", frozen=True):
    """A player has said a fixed phrase. Ignore a `phrase` that you do not know."""

    room: str
    seat: int
    phrase: str
