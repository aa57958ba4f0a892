"""Who is here: the players online, the queue, public results, and a player's public page."""

from msgspec import Struct

from patternhall.protocol.agenda import AgendaSearch
from patternhall.protocol.replies import Ok, Rating
from patternhall.protocol.requests import Request
from patternhall.protocol.values import Count, Player, Result, Seat, Tagged, Word


class Online(Request, tag="online", frozen=True):
    """Ask who is online, and who waits for a match. Reply: OnlinePage."""

    page: Count = 0
    """Pages count from 0, and hold 50 players."""
    follow: bool = False


class LeaveOnline(Request, tag="leave_online", frozen=True):
    """Stop the `online` messages. Reply: Ok."""


class PublicProfile(Request, tag="public_profile", frozen=True):
    """Get what anyone may know of the player with this id. Reply: PublicProfilePage."""

    player: Word


class RecentOpponents(Request, tag="recent_opponents", frozen=True):
    """List up to 20 recent opponents whom you can challenge, the latest first. Reply: Opponents."""


class Opponents(Ok, tag="ok", frozen=True):
    players: list[Player]


class PublicGame(Struct, frozen=True):
    """A finished quick match or public game."""

    room: str
    game: str
    mode: str
    seats: list[Seat | None]
    result: Result
    finished_at: str


class OnlinePage(Ok, tag="ok", frozen=True):
    """Who is online and who waits for a match."""

    total: int
    """Everyone online, of whom `bots` are bots."""
    bots: int
    players: list[Player]
    """A page of those who allow challenges. `challengeable` counts all pages."""
    challengeable: int
    queued: dict[str, int]
    """How many wait, by game. `queued_bots` counts the bots among them, and `mixed_bots` the bots
    that would play a person."""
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


class Queued(AgendaSearch, Tagged, tag="queued", frozen=True):
    """Your place in the queue has begun or changed.

    All your connections get this, also after `hello`.
    """


class Unqueued(Tagged, tag="unqueued", frozen=True):
    """Your place in the queue has ended."""

    reason: str
    """`matched`, `left`, `playing` (another timed game began), `unanswered` (an offer lapsed) or
    `disconnected`."""
