"""Who is here: the players online, the queue, public results, and a player's public page."""

from msgspec import Struct

from patternhall.protocol.replies import Ok, Rating
from patternhall.protocol.requests import Request
from patternhall.protocol.values import Count, Player, Result, Seat, Tagged, Word


class Online(Request, tag="online", frozen=True):
    """Who is online and who waits. With `follow`, the first page is pushed as it changes.

    Reply: OnlinePage.
    """

    page: Count = 0
    follow: bool = False


class LeaveOnline(Request, tag="leave_online", frozen=True):
    """Stop the `online` messages. Reply: Ok."""


class PublicProfile(Request, tag="public_profile", frozen=True):
    """What anyone may know of a player. Reply: PublicProfilePage."""

    player: Word


class RecentOpponents(Request, tag="recent_opponents", frozen=True):
    """Those whom you last played and can challenge, the latest first. Reply: Opponents."""


class Opponents(Ok, tag="ok", frozen=True):
    players: list[Player]


class PublicGame(Struct, frozen=True):
    room: str
    game: str
    mode: str
    seats: list[Seat | None]
    result: Result
    finished_at: str


class OnlinePage(Ok, tag="ok", frozen=True):
    """Who is online and who waits for a match.

    `total` counts everyone online. `players` is a page of the `challengeable` among them.
    """

    total: int
    bots: int
    players: list[Player]
    challengeable: int
    queued: dict[str, int]
    queued_bots: dict[str, int]
    mixed_bots: dict[str, int]
    results: list[PublicGame]


class PublicProfilePage(Ok, tag="ok", frozen=True):
    player: Player
    online: bool
    allows_challenges: bool
    ratings: list[Rating]
    results: list[PublicGame]


class OnlineChanged(Tagged, tag="online", frozen=True):
    """The first page of `online`, as it is now."""

    total: int
    bots: int
    players: list[Player]
    challengeable: int
    queued: dict[str, int]
    queued_bots: dict[str, int]
    mixed_bots: dict[str, int]
    results: list[PublicGame]


class Queued(Tagged, tag="queued", frozen=True):
    """Your place in the queue, whichever connection holds it.

    Recent `aborts` keep you from a match for `delay_ms` more. `offer_ms` is not nil while a match
    waits for your answer.
    """

    game: str
    mixed: bool
    ask: bool
    waited_ms: int
    aborts: int
    delay_ms: int
    offer_ms: int | None


class Unqueued(Tagged, tag="unqueued", frozen=True):
    """Your place has ended. `reason` is matched, left, playing, unanswered or disconnected."""

    reason: str
