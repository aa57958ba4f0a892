"""A player's agenda: their games, offers, search, tournaments and news. Its times are relative."""

from typing import Literal

from msgspec import Struct

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import Options, Player, Result, Seat, Status, Tagged, Word


class Agenda(Request, tag="agenda", frozen=True):
    """Get all that waits for you. Each list has the newest first. Reply: AgendaPage."""

    follow: bool = False


class Dismiss(Request, tag="dismiss", frozen=True):
    """Take the piece of news with this id off your agenda. Reply: Ok."""

    news: Word


class AgendaGame(Struct, frozen=True):
    """An unfinished room of yours."""

    room: str
    status: Status
    your_turn: bool
    game: str
    mode: str
    options: Options
    seat: int | None
    seats: list[Seat | None]
    timed: bool
    """It has a clock."""
    busy: bool
    """No other game with a clock starts for you until it ends."""
    done: bool
    """Your run in a race is over, and others still run."""
    clock_ms: int | None
    """The real time left in the turn. Nil during a pause. A race and a Daily have no turns."""
    waited_ms: int
    """The time since the last move, or else since the room was opened."""
    expires_ms: int | None
    """A waiting room closes after this, if it is due to close."""
    tournament: str | None


class AgendaOffer(Struct, frozen=True):
    """An open offer between you and `player`. Accept it with `join`, or `decline` it."""

    room: str
    kind: Literal["challenge", "rematch"]
    sent: bool
    """The offer is yours. Withdraw it with `resign`."""
    player: Player
    game: str
    mode: str
    options: Options
    slow: bool
    """The game has no clock."""
    expires_ms: int | None


class AgendaSearch(Struct, frozen=True):
    """Your place in the queue."""

    game: str
    mixed: bool
    ask: bool
    waited_ms: int
    aborts: int
    """The games that you let be aborted in the last 24 hours."""
    delay_ms: int
    """How much longer those keep you from a match."""
    offer_ms: int | None
    """The time left to accept an offered match."""


class AgendaTournament(Struct, frozen=True):
    """An unfinished tournament that you are in."""

    tournament: str
    title: str
    status: Status
    starts_ms: int | None
    """The wait for its start time, or for the end of a break."""
    room: str | None
    """Your game in it just now."""


class News(Struct, frozen=True):
    """Something that happened to you.

    The last 10 are kept for 14 days. A field is nil unless it applies.
    """

    id: str
    kind: str
    """`declined`, `withdrawn` or `expired` for an offer, `game_ended`, `race_ended`,
    `search_ended`, `removed` or `called_off` for a tournament, or `renamed`."""
    age_ms: int
    player: Player | None
    """The other player of an offer."""
    sent: bool
    """The offer was yours."""
    reason: str | None
    """`busy` for an offer, `absent` for a removal, `unanswered` or `playing` for a search."""
    room: str | None
    game: str | None
    mode: str | None
    seat: int | None
    seats: list[Seat | None] | None
    result: Result | None
    tournament: str | None
    title: str | None


class AgendaPage(Ok, tag="ok", frozen=True):
    """All that waits for you, with the newest first in each list."""

    games: list[AgendaGame]
    offers: list[AgendaOffer]
    search: AgendaSearch | None
    tournaments: list[AgendaTournament]
    news: list[News]


class AgendaChanged(Tagged, tag="agenda", frozen=True):
    """Your agenda, as it is now."""

    games: list[AgendaGame]
    offers: list[AgendaOffer]
    search: AgendaSearch | None
    tournaments: list[AgendaTournament]
    news: list[News]
