"""The answers to requests: `error`, and `ok` with what each request's `ok` carries."""

from enum import IntEnum
from typing import Any, Literal

from msgspec import Struct

from patternhall.protocol.catalogue import Action
from patternhall.protocol.values import Listing, Options, Player, Result, Seat, Secret, Tagged

Code = Literal[
    "malformed",
    "unknown_type",
    "no_hello",
    "bad_token",
    "no_room",
    "no_player",
    "room_full",
    "not_seated",
    "forbidden",
    "stale",
    "illegal",
    "limit",
    "unavailable",
]


class Close(IntEnum):
    """Why the server closes a socket."""

    PROTOCOL_ERROR = 1002
    POLICY = 1008
    """No `hello` in time, or a flood that went on after `limit` errors."""
    TOO_BIG = 1009
    RESTART = 1012
    """Come back at once."""
    TRY_LATER = 1013
    """Too many connections. The reason names the limit."""
    SIGNED_OUT = 4001
    """The token was revoked or the player deleted. Do not come back with it."""
    BANNED = 4003


class Error(Tagged, tag="error", frozen=True, omit_defaults=True):
    """A request was refused."""

    code: Code
    message: str
    """The cause and the fix, for people."""
    id: int | None = None
    """The request's, if it could be read."""
    retry_ms: int | None = None
    limit: str | None = None
    """With the code `limit`, the name of the limit."""
    applied: bool | None = None
    """With `stale`, true if your last action answered that prompt."""
    reason: str | None = None
    """With `limit`, a sentence to show to a player."""


class Ok(Tagged, tag="ok", frozen=True, kw_only=True):
    id: int = 0


class Welcome(Ok, tag="ok", frozen=True):
    player: Player
    token: Secret
    rooms: list[str]
    """Your unfinished rooms. You follow none of them until you `join`."""


class Created(Ok, tag="ok", frozen=True):
    room: str


class Joined(Ok, tag="ok", frozen=True):
    room: str
    seat: int | None


class LobbyPage(Ok, tag="ok", frozen=True):
    """A page of public rooms. `total` counts all pages."""

    rooms: list[Listing]
    total: int


class Renamed(Ok, tag="ok", frozen=True):
    player: Player


class LinkCode(Ok, tag="ok", frozen=True):
    link: Secret
    expires_ms: int


class NewToken(Ok, tag="ok", frozen=True):
    token: Secret


class Rating(Struct, frozen=True, omit_defaults=True):
    game: str
    rating: int
    games: int
    provisional: bool = False
    """It rests on fewer than five opponents."""


class ProfilePage(Ok, tag="ok", frozen=True):
    """Your ratings, Daily streak and unfinished rooms.

    In `rooms`, `connected` is always false: join a room to see who is there.
    """

    player: Player
    ratings: list[Rating]
    streak: int
    rooms: list[Listing]


class PastGame(Struct, frozen=True, omit_defaults=True):
    room: str
    game: str
    mode: str
    options: Options
    seats: list[Seat | None]
    seat: int
    result: Result
    finished_at: str
    assisted: bool
    rating_change: int | None
    unranked: bool = False
    """A later attempt at a Daily."""
    unrated: str | None = None
    """Why a game that would be rated was not: as in an update, or a tournament's `outage`."""


class HistoryPage(Ok, tag="ok", frozen=True):
    games: list[PastGame]
    next: str | None


class Standing(Struct, frozen=True, omit_defaults=True):
    rank: int
    player: Player
    rating: int
    games: int
    provisional: bool = False


class LeaderboardPage(Ok, tag="ok", frozen=True):
    """One page of a leaderboard."""

    standings: list[Standing]
    total: int
    own: Standing | None
    """Your row, whichever page it is on."""


class DailyTime(Struct, frozen=True):
    rank: int
    player: Player
    time_ms: int


class DailyAttempt(Struct, frozen=True):
    """Your ranked attempt. `time_ms` is nil unless you finished, and `rank` unless it is listed."""

    room: str
    over: bool
    time_ms: int | None
    rank: int | None
    streak: int = 0
    """Your streak as of that day."""
    ending: str | None = None
    """How a run without a time ended, as in a result's `endings`."""


class DailyPage(Ok, tag="ok", frozen=True):
    """One day's ranking of the Daily."""

    day: str
    ranking: list[DailyTime]
    total: int
    attempt: DailyAttempt | None
    streak: int
    next_ms: int
    """The wait for the next board."""


class ReplayStep(Struct, frozen=True):
    """Step 0 is the start of the game, and each move adds one."""

    at_ms: int
    view: Any
    events: list[Any]


class ReplayPage(Ok, tag="ok", frozen=True):
    steps: list[ReplayStep]
    total: int


class HintGiven(Ok, tag="ok", frozen=True):
    """What the AI would answer to the prompt with this number."""

    prompt: int
    action: Action


class Judgement(Struct, frozen=True):
    """One placement. `step` is the replay step that shows the position before it."""

    step: int
    seat: int
    played: Action
    best: Action
    points_lost: float


class Reviewed(Ok, tag="ok", frozen=True):
    placements: list[Judgement]


class ParFound(Ok, tag="ok", frozen=True):
    """The best score that the solver found."""

    score: int
    proven: bool
    """No better score exists."""
    line: list[Action] | None
