"""Tournaments: their requests, replies and pushes."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import PageSize, Request
from patternhall.protocol.values import MAX_INTEGER, Options, Player, Status, Tagged, Word

Format = Literal["swiss", "round-robin", "race"]
ALL_AT_ONCE: Format = "race"
"""The format in which every entrant has a seat in one room."""
Admits = Literal["people", "bots", "both"]
EntrantStatus = Literal["entered", "withdrawn", "dropped", "removed"]
Ending = Literal["finished", "ended", "expired"]
Positive = Annotated[int, Meta(ge=1, le=MAX_INTEGER)]


class TournamentListing(Struct, frozen=True):
    """A tournament, as a list shows it. `rounds` is nil while it depends on who enters."""

    tournament: str
    title: str
    organiser: Player
    game: str
    mode: str
    options: Options
    format: Format
    games: int
    admits: Admits
    listed: bool
    rated: bool
    starts_at: str | None
    break_seconds: int
    no_show_seconds: int
    status: Status
    paused: bool
    round: int
    rounds: int | None
    entrants: int
    capacity: int
    finished_at: str | None
    ending: Ending | None


class TournamentStanding(Struct, frozen=True, omit_defaults=True):
    """One entrant's line in the standings.

    Those who are equal in points and in every tie-break share a rank.
    """

    rank: int
    player: Player
    points: float
    status: EntrantStatus
    played: int
    level: str | None = None
    buchholz: float | None = None
    sonneborn_berger: float | None = None
    game_difference: int | None = None
    time_ms: int | None = None


class TournamentPairing(Struct, frozen=True):
    """Who meets whom in a round: one player has a bye. `points` is nil until it is decided."""

    players: list[str]
    rooms: list[str]
    live: str | None
    """The room that is being played."""
    scores: list[float]
    """Each one's games won so far, with a half for a draw."""
    points: list[float] | None
    absent: list[str]


class TournamentRequest(Request, frozen=True):
    tournament: Word


class CreateTournament(Request, tag="create_tournament", frozen=True):
    """Organise a tournament, without entering it. Reply: TournamentCreated."""

    title: str
    game: Word
    format: Format
    rounds: Positive | None = None
    games: Annotated[int, Meta(ge=1, le=9)] = 1
    options: dict[str, Any] | None = None
    admits: Admits = "both"
    listed: bool = False
    rated: bool = False
    starts_at: Word | None = None
    break_seconds: Annotated[int, Meta(ge=0, le=3600)] = 0
    key: Word | None = None


class Enter(TournamentRequest, tag="enter", frozen=True):
    """Enter a tournament, or as its organiser enter the AI at a `level`. Reply: Ok."""

    level: Word | None = None


class Withdraw(TournamentRequest, tag="withdraw", frozen=True):
    """Be given no more games in a tournament. Reply: Ok."""


class StartTournament(TournamentRequest, tag="start_tournament", frozen=True):
    """As its organiser, start the first round now. Reply: Ok."""


class PauseTournament(TournamentRequest, tag="pause_tournament", frozen=True):
    """As its organiser, let no more games begin, or with `paused` false go on. Reply: Ok."""

    paused: bool = True


class RemoveEntrant(TournamentRequest, tag="remove_entrant", frozen=True):
    """As its organiser, take a player out for good. Reply: Ok."""

    player: Word


class EndTournament(TournamentRequest, tag="end_tournament", frozen=True):
    """As its organiser, end it with the standings as they are. Reply: Ok."""


class Tournament(TournamentRequest, tag="tournament", frozen=True):
    """The standings, and the pairings of a round, by default the newest. Reply: TournamentPage."""

    round: Positive | None = None
    follow: bool = False


class Tournaments(Request, tag="tournaments", frozen=True):
    """The listed tournaments that are coming or running. Reply: TournamentList."""

    follow: bool = False


class UnfollowTournaments(Request, tag="unfollow_tournaments", frozen=True):
    """Stop one tournament's pushes, or without `tournament` those of the list. Reply: Ok."""

    tournament: Word | None = None


class TournamentHistory(Request, tag="tournament_history", frozen=True):
    """Those that you organise or entered, newest first. Reply: TournamentHistoryPage."""

    before: Word | None = None
    limit: PageSize = 20


class TournamentCreated(Ok, tag="ok", frozen=True):
    tournament: str


class TournamentPage(Ok, tag="ok", frozen=True):
    """A tournament's standings, and the pairings of one round.

    `next_ms` is the wait for the start time, or for the end of a break.
    """

    about: TournamentListing
    status: Status
    round: int
    standings: list[TournamentStanding]
    pairings: list[TournamentPairing]
    next_ms: int | None
    rooms: list[str]


class TournamentList(Ok, tag="ok", frozen=True):
    tournaments: list[TournamentListing]


class OwnTournament(Struct, frozen=True):
    """A tournament that you organise or entered. `rank` is your place in the final standings."""

    about: TournamentListing
    entered: bool
    rank: int | None


class TournamentHistoryPage(Ok, tag="ok", frozen=True):
    entries: list[OwnTournament]
    next: str | None


class TournamentChanged(Tagged, tag="tournament", frozen=True):
    """A tournament that you follow, as it is now."""

    about: TournamentListing
    standings: list[TournamentStanding]
    pairings: list[TournamentPairing]
    next_ms: int | None


class TournamentsChanged(Tagged, tag="tournaments", frozen=True):
    """The list that you follow, as it is now."""

    tournaments: list[TournamentListing]


REPLIES: dict[type[Request], type[Ok]] = {
    CreateTournament: TournamentCreated,
    Enter: Ok,
    Withdraw: Ok,
    StartTournament: Ok,
    PauseTournament: Ok,
    RemoveEntrant: Ok,
    EndTournament: Ok,
    Tournament: TournamentPage,
    Tournaments: TournamentList,
    UnfollowTournaments: Ok,
    TournamentHistory: TournamentHistoryPage,
}
PUSHES = TournamentChanged, TournamentsChanged
