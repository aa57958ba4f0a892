"""Challenging a player, and the few phrases that players can say to each other."""

from typing import Any, Literal

from patternhall.protocol.requests import Request, RoomRequest
from patternhall.protocol.values import Options, Player, Tagged, Word

Phrase = Literal["hello", "good_luck", "well_played", "oops", "thanks", "good_game"]


class Challenge(Request, tag="challenge", frozen=True):
    """Open a room for you and this player, who is told. Reply: Created, then an update."""

    player: Word
    game: Word
    options: dict[str, Any] | None = None
    key: Word | None = None
    slow: bool = False
    """A duel with no clock. The challenge lasts 7 days, and the game starts without you."""


class Decline(RoomRequest, tag="decline", frozen=True):
    """Turn down a challenge, or a rematch for two. Its room closes. Reply: Ok."""


class AllowChallenges(Request, tag="allow_challenges", frozen=True):
    """Say whether others may challenge you. By default people allow it, and bots do not.

    Reply: Ok.
    """

    allow: bool


class Say(RoomRequest, tag="say", frozen=True):
    """Send a fixed phrase to the players of a room in which you have a seat. Reply: Ok."""

    phrase: Phrase


class Challenged(Tagged, tag="challenged", frozen=True, omit_defaults=True):
    """`player` waits for you to `join` or `decline`. It may come again for the same room."""

    room: str
    game: str
    mode: str
    options: Options
    player: Player
    expires_ms: int
    slow: bool = False
    """The game has no clock."""


class ChallengeEnded(Tagged, tag="challenge_ended", frozen=True):
    """Tells both players that a challenge is over.

    `reason` is accepted, declined, withdrawn or expired. More may come.
    """

    room: str
    reason: str


class Said(Tagged, tag="said", frozen=True):
    """A player has said a fixed phrase. Ignore a `phrase` that you do not know."""

    room: str
    seat: int
    phrase: str
