"""A player's agenda: their games, offers, search, tournaments and news. Its times are relative."""

from typing import Literal

from msgspec import Struct

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import Options, Player, Result, Seat, Status, Tagged, Word


class Agenda(Request, tag="agenda", frozen=True):
    """All that waits for you. With `follow`, it is pushed as it changes. Reply: AgendaPage."""

    follow: bool = False


class Dismiss(Request, tag="dismiss", frozen=True):
    """Take a piece of news off your agenda, on every device. Reply: Ok."""

    news: Word


class AgendaGame(Struct, frozen=True):
    """An unfinished room of yours. In `seats`, `connected` is always false."""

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
    """The real time left in the turn. A race and a Daily have no turns."""
    waited_ms: int
    """The time since the last move, or else since the room was opened."""
    expires_ms: int | None
    """A waiting room closes after this, if it is due to close."""
    tournament: str | None


class AgendaOffer(Struct, frozen=True):
    """A game that you have offered to `player` if `sent`, or else they to you. `join` accepts."""

    room: str
    kind: Literal["challenge", "rematch"]
    sent: bool
    player: Player
    game: str
    mode: str
    options: Options
    slow: bool
    """The game has no clock."""
    expires_ms: int | None


class AgendaSearch(Struct, frozen=True):
    """Your place in the queue, with the fields of `queued`."""

    game: str
    mixed: bool
    ask: bool
    waited_ms: int
    aborts: int
    delay_ms: int
    offer_ms: int | None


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
    """Something that happened to you. A field is nil unless it applies.

    `kind` is declined, withdrawn, expired, game_ended, race_ended, search_ended, removed,
    called_off, renamed or a new one, which you may ignore.
    """

    id: str
    kind: str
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
    """The tournament's."""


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
