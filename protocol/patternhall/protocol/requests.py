"""Everything that a client can ask. Each docstring names the reply that `ok` carries."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from patternhall.protocol.catalogue import Action
from patternhall.protocol.values import SECRET, Count, Integer, Secret, Tagged, Word

PageSize = Annotated[int, Meta(ge=1, le=100)]
Place = Annotated[int, Meta(ge=0, le=100_000)]
"""How many rows of a ranking come before a page."""
TOKEN_PATTERN = "[A-Za-z0-9_-]{32,128}"


class Request(Tagged, frozen=True, kw_only=True, omit_defaults=True):
    id: Integer | None = None


class RoomRequest(Request, frozen=True):
    room: Word


class Hello(Request, tag="hello", frozen=True):
    """Become a new guest, or with `token` or `link` the same player again. Reply: Welcome."""

    name: str | None = None
    bot: bool = False
    token: Secret | None = None
    link: Annotated[Word, SECRET] | None = None
    key: Annotated[str, Meta(pattern=f"^{TOKEN_PATTERN}$"), SECRET] | None = None
    """A secret of your own, with which the same `link` may be sent again after a lost reply."""


class Ping(Request, tag="ping", frozen=True):
    """Do nothing. Reply: Ok."""


class Create(Request, tag="create", frozen=True):
    """Open a room. `seats` holds `me`, `open` and `ai:LEVEL`. Reply: Created, then an update."""

    game: Word
    mode: Word
    seats: list[Word] | None = None
    options: dict[str, Any] | None = None
    public: bool = False
    key: Word | None = None


class Join(RoomRequest, tag="join", frozen=True):
    """Take an open seat, or return to your own. Reply: Joined, then an update."""


class Watch(RoomRequest, tag="watch", frozen=True):
    """Follow a room, from your seat if you have one. Reply: Joined, then an update."""


class Leave(RoomRequest, tag="leave", frozen=True):
    """Stop a room's updates on this connection, and keep the seat. Reply: Ok."""


class Start(RoomRequest, tag="start", frozen=True):
    """As its creator, start a race without its open seats. Reply: Ok."""


class Act(RoomRequest, tag="act", frozen=True):
    """Answer the prompt with this number. Reply: Ok, once the action is stored."""

    prompt: Integer
    action: Action


class Resign(RoomRequest, tag="resign", frozen=True):
    """Give up the game, or before its start the seat. Reply: Ok."""


class EndGame(RoomRequest, tag="end_game", frozen=True):
    """End a game with no clock, with no winner, after 14 days without a move from your opponent.

    Reply: Ok.
    """


class EndRace(RoomRequest, tag="end_race", frozen=True):
    """As its creator, end a race that someone has finished: the rest give up. Reply: Ok."""


class Rematch(RoomRequest, tag="rematch", frozen=True):
    """Offer or accept the same game again. Reply: Joined for the new room, then its update."""


class Lobby(Request, tag="lobby", frozen=True):
    """List public rooms and follow that page, in place of any other. Reply: LobbyPage."""

    game: Word | None = None
    mode: Word | None = None
    status: Literal["waiting", "playing"] | None = None
    page: Count = 0
    each: Annotated[int, Meta(ge=1, le=25)] | None = None
    """Make pages of this many waiting rooms, and then as many running ones."""


class LeaveLobby(Request, tag="leave_lobby", frozen=True):
    """Stop the `lobby` messages. Reply: Ok."""


class Queue(Request, tag="queue", frozen=True):
    """Wait for a quick match. People and bots meet only if both say `mixed`. Reply: Ok."""

    game: Word
    mixed: bool = False
    ask: bool = False
    """Be offered a match in `queued`, and not seated."""


class Unqueue(Request, tag="unqueue", frozen=True):
    """Stop waiting for a quick match. Reply: Ok."""


class Rename(Request, tag="rename", frozen=True):
    """Change your name. Reply: Renamed."""

    name: str


class Link(Request, tag="link", frozen=True):
    """Get a code with which one `hello` on another device becomes you. Reply: LinkCode."""


class ReplaceToken(Request, tag="replace_token", frozen=True):
    """Revoke every way to be you, for a new token, which you may choose. Reply: NewToken."""

    token: Annotated[str, Meta(pattern=f"^{TOKEN_PATTERN}$"), SECRET] | None = None


class DeletePlayer(Request, tag="delete_player", frozen=True):
    """Resign your games and erase your name, tokens and rankings. Reply: Ok, then close 4001."""


class Profile(Request, tag="profile", frozen=True):
    """Your ratings, Daily streak and unfinished rooms. Reply: ProfilePage."""


class History(Request, tag="history", frozen=True):
    """Your finished games, newest first. `before` is an earlier `next`. Reply: HistoryPage."""

    before: Word | None = None
    limit: PageSize = 20


class Leaderboard(Request, tag="leaderboard", frozen=True):
    """The best rated people, or bots, of a game. Reply: LeaderboardPage."""

    game: Word
    bots: bool = False
    limit: PageSize = 20
    start: Place = 0


class Daily(Request, tag="daily", frozen=True):
    """The Daily's ranking on a day (YYYY-MM-DD, by default today). Reply: DailyPage."""

    day: Word | None = None
    bots: bool = False
    limit: PageSize = 20
    start: Place = 0


class Replay(RoomRequest, tag="replay", frozen=True):
    """Steps of a finished game, as a seat or a spectator saw them. Reply: ReplayPage."""

    seat: Count | None = None
    start: Count = 0
    limit: PageSize = 100


class Hint(RoomRequest, tag="hint", frozen=True):
    """Ask the AI for your next action. The game becomes assisted. Reply: HintGiven."""


class Review(RoomRequest, tag="review", frozen=True):
    """Have each placement of a finished duel judged. Reply: Reviewed."""


class Par(RoomRequest, tag="par", frozen=True):
    """The solver's score for a High Score deal. Seeing its `line` assists. Reply: ParFound."""

    line: bool = False
