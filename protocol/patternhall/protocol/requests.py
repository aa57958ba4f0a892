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
    """Say who you are, once on each connection.

    Without `token` or `link` you become a new guest. After `bad_token` you may try again on the
    same socket. Reply: Welcome.
    """

    name: str | None = None
    """The server makes one up by default, and in place of a reserved or blocked one."""
    bot: bool = False
    """True for a program. Bots are labelled, matched and ranked apart from people, for good."""
    token: Secret | None = None
    """You are that player again, and the other fields are ignored."""
    link: Annotated[Word, SECRET] | None = None
    """A code from `link` or `recovery_code`. You become that player, with a token of your own."""
    key: Annotated[str, Meta(pattern=f"^{TOKEN_PATTERN}$"), SECRET] | None = None
    """With `link`, 32 to 128 random letters, digits, `-` or `_`. After a lost reply, send both
    again to get the same token."""


class Ping(Request, tag="ping", frozen=True):
    """Do nothing.

    A client that cannot see WebSocket pings can test its connection with this. Reply: Ok.
    """


class Create(Request, tag="create", frozen=True):
    """Open a room. An update follows. Reply: Created."""

    game: Word
    mode: Word
    seats: list[Word] | None = None
    """`me`, `open` or `ai:LEVEL` for each seat. The default is you and, unless the mode is for one,
    an open seat. Without `me`, you watch."""
    options: dict[str, Any] | None = None
    public: bool = False
    """The lobby lists the room, unless it is a Daily."""
    key: Word | None = None
    """The same key gives the same room, so use a new one for each game."""


class Join(RoomRequest, tag="join", frozen=True):
    """Take the first open seat, or return to your own.

    An update follows. Another player's Daily, or a block, gets `forbidden`. Reply: Joined.
    """


class Watch(RoomRequest, tag="watch", frozen=True):
    """Follow a room as a spectator, or from your seat if you have one.

    An update follows. Reply: Joined.
    """


class Leave(RoomRequest, tag="leave", frozen=True):
    """Stop a room's updates on this connection.

    You keep your seat. A finished room stops its updates after 10 minutes. Reply: Ok.
    """


class Start(RoomRequest, tag="start", frozen=True):
    """Start a race that you created, once two are seated.

    The open seats go, and the rest are numbered afresh. Reply: Ok.
    """


class Act(RoomRequest, tag="act", frozen=True):
    """Answer the prompt with this number.

    The `ok` means that the action is stored. A refused action costs nothing. Reply: Ok.
    """

    prompt: Integer
    action: Action


class Resign(RoomRequest, tag="resign", frozen=True):
    """Give up your game.

    Before the start, this frees your seat, or closes the room if you created it. It also closes a
    game of yours in which only the AI plays. Reply: Ok.
    """


class EndGame(RoomRequest, tag="end_game", frozen=True):
    """End a game with no clock, after 14 days without a move from your opponent.

    Nobody wins. Reply: Ok.
    """


class EndRace(RoomRequest, tag="end_race", frozen=True):
    """End a race that you created, once someone has finished.

    Players who still run are `stopped`. Reply: Ok.
    """


class Rematch(RoomRequest, tag="rematch", frozen=True):
    """Offer or accept an unrated rematch of the finished game in `room`.

    The reply names the new room, and its update follows. The others see `rematch` in the old room's
    update. To withdraw, `resign` in the new room. To refuse, `decline` it. Reply: Joined.
    """


class Lobby(Request, tag="lobby", frozen=True):
    """List public rooms, waiting ones first and then the newest.

    You now follow this page in place of any other. Reply: LobbyPage.
    """

    game: Word | None = None
    mode: Word | None = None
    status: Literal["waiting", "playing"] | None = None
    page: Count = 0
    """Pages count from 0, and hold 50 rooms."""
    each: Annotated[int, Meta(ge=1, le=25)] | None = None
    """A page holds this many waiting rooms, and then as many running ones."""


class LeaveLobby(Request, tag="leave_lobby", frozen=True):
    """Stop the `lobby` messages. Reply: Ok."""


class Queue(Request, tag="queue", frozen=True):
    """Wait for a quick match, which is a rated show or duel.

    The new room's update arrives unasked, on this connection. A second `queue` takes over your
    place. Reply: Ok.
    """

    game: Word
    mixed: bool = False
    """People and bots meet only if both say true. Their game is not rated."""
    ask: bool = False
    """You are offered a match, and not seated. When `queued` has `offer_ms`, send `queue` without
    `ask` to accept."""


class Unqueue(Request, tag="unqueue", frozen=True):
    """Stop waiting. A match that was already being made still arrives. Reply: Ok."""


class Rename(Request, tag="rename", frozen=True):
    """Change your name.

    A name has 1 to 32 characters, and need not be unique. Control characters, reserved names and
    blocked words get `malformed`. Reply: Renamed.
    """

    name: str


class Link(Request, tag="link", frozen=True):
    """Get a code with which one `hello` on another device becomes you.

    It voids your last link. Reply: LinkCode.
    """


class ReplaceToken(Request, tag="replace_token", frozen=True):
    """Revoke your tokens, links, passkeys and recovery code, and get a new token.

    Your other connections close with 4001. Reply: NewToken.
    """

    token: Annotated[str, Meta(pattern=f"^{TOKEN_PATTERN}$"), SECRET] | None = None
    """Your own choice of 32 to 128 random letters, digits, `-` or `_`. Store it before you send it.
    If the reply is lost and your old token gets `bad_token`, use this one."""


class DeletePlayer(Request, tag="delete_player", frozen=True):
    """Resign your games, and erase your name, tokens and rankings for good.

    Your connections then close with 4001. Reply: Ok.
    """

    games: bool = False
    """Also delete your games and their records, except those of a tournament or of a player who
    remains. A game that someone is looking at goes when they leave."""


class Profile(Request, tag="profile", frozen=True):
    """Get your ratings, your Daily streak in days, and your unfinished rooms.

    Reply: ProfilePage.
    """


class History(Request, tag="history", frozen=True):
    """List your finished games, newest first. Reply: HistoryPage."""

    before: Word | None = None
    limit: PageSize = 20


class Leaderboard(Request, tag="leaderboard", frozen=True):
    """List the best rated people, or bots, of a game.

    Provisional ratings come last. Reply: LeaderboardPage.
    """

    game: Word
    bots: bool = False
    limit: PageSize = 20
    start: Place = 0


class Daily(Request, tag="daily", frozen=True):
    """Get the Daily's ranking of people, or of bots.

    Only a first attempt is ranked. A time under 12 seconds is left out of the people's ranking.
    Reply: DailyPage.
    """

    day: Word | None = None
    """YYYY-MM-DD in UTC. The default is today."""
    bots: bool = False
    limit: PageSize = 20
    start: Place = 0


class Replay(RoomRequest, tag="replay", frozen=True):
    """Get the steps of a finished game, as `seat` or else a spectator saw them.

    Reply: ReplayPage.
    """

    seat: Count | None = None
    start: Count = 0
    limit: PageSize = 100


class Hint(RoomRequest, tag="hint", frozen=True):
    """Ask what the hard AI would do, in High Score or a duel against the AI.

    The game becomes `assisted`. You get `stale` if the game moves on meanwhile. Reply: HintGiven.
    """


class Review(RoomRequest, tag="review", frozen=True):
    """Have each placement of a finished duel judged, by what its player could see.

    Reply: Reviewed.
    """


class Par(RoomRequest, tag="par", frozen=True):
    """Get the solver's score for your High Score game, once the view has `par_open`.

    Reply: ParFound.
    """

    line: bool = False
    """Also get the actions that reach it after a `restart`. An unfinished game becomes
    `assisted`."""
