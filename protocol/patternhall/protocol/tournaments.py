"""Tournaments: their requests, replies and pushes."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import PageSize, Request
from patternhall.protocol.values import MAX_INTEGER, Options, Player, Status, Tagged, Word

Format = Literal["swiss", "round-robin", "race"]
ALL_AT_ONCE: Format = "race"
"""The format in which every entrant has a seat in one room."""
Admits = Literal["people", "bots", "both"]
EntrantStatus = Literal["entered", "withdrawn", "dropped", "removed"]
Ending = Literal["finished", "ended", "expired"]
Hold = Literal["entrants", "outage", "limit"]
"""Why it waits by itself: for some entrants, for most of them, or for an address's allowance."""
Positive = Annotated[int, Meta(ge=1, le=MAX_INTEGER)]
Games = Annotated[int, Meta(ge=1, le=9)]
BreakSeconds = Annotated[int, Meta(ge=0, le=3600)]


class TournamentListing(Struct, frozen=True):
    """A tournament, as a list shows it."""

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
    """The wait for a seat's first move."""
    status: Status
    paused: bool
    round: int
    rounds: int | None
    """This is nil while it depends on who enters."""
    entrants: int
    capacity: int
    finished_at: str | None
    ending: Ending | None
    chosen_rounds: int | None = None
    """As the organiser gave them, or nil if they follow from the field."""
    description: str = ""
    approval: bool = False
    series: str = ""
    """The code of the first event of its series, which may be its own."""
    utc_offset_minutes: int = 0
    """Of the zone in which the organiser wrote `starts_at`."""
    held: Hold | None = None
    """Why it waits: for some `entrants`, after an `outage`, or for an address's `limit`."""
    wait_seconds: int = 0
    """The longest that a Swiss round waits for an entrant, or another game for a busy one."""
    began_at: str | None = None
    """When it was started, by its organiser or by the clock."""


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
    unplaced: bool = False
    """Removed or banned, and so ranked after all the others."""
    finished: bool = False
    """Has finished the race, which may still be running."""


class TournamentPairing(Struct, frozen=True):
    """Who meets whom in a round. A single player has a bye, unless `absent`."""

    players: list[str]
    rooms: list[str]
    live: str | None
    """The room that is being played."""
    scores: list[float]
    """Each one's games won so far, with a half for a draw."""
    points: list[float] | None
    """What each player earned, once the pairing is decided."""
    absent: list[str]
    """The ids of those who forfeited it."""
    round: int = 0
    void: list[str] = []
    """The rooms that no longer count, as their games were to be played again."""


class Applicant(Struct, frozen=True):
    """Someone who waits for the organiser's approval."""

    player: Player
    new: bool
    """They are in no other event of the series."""


class Correction(Struct, frozen=True):
    """What the organiser or a moderator put right. An `edit` has no round, room or players."""

    kind: Literal["result", "replay", "edit"]
    by: Player
    at: str
    round: int | None
    room: str | None
    players: list[str]
    winner: str | None


class TournamentRequest(Request, frozen=True):
    tournament: Word


class CreateTournament(Request, tag="create_tournament", frozen=True):
    """Organise a tournament, without entering it. Reply: TournamentCreated."""

    title: str
    """1 to 60 characters."""
    game: Word
    format: Format
    rounds: Positive | None = None
    """For `swiss`. By default it follows from the number of entrants."""
    games: Games = 1
    """Each pairing is the best of this many."""
    options: dict[str, Any] | None = None
    """The mode's options. There is always a clock."""
    admits: Admits = "both"
    listed: bool = False
    rated: bool = False
    starts_at: Word | None = None
    """A time with a zone, within a year."""
    break_seconds: BreakSeconds = 0
    key: Word | None = None
    """The same key gives the same tournament."""
    description: str = ""
    """Up to 1,000 characters."""
    approval: bool = False
    """An entrant plays only once you `approve`."""
    after: Word | None = None
    """An event of yours, whose series this one continues."""


class EditTournament(TournamentRequest, tag="edit_tournament", frozen=True):
    """As its organiser or a moderator, change the fields that you give.

    After the start, only `description` and `approval` can change. Reply: Ok.
    """

    title: str | None = None
    description: str | None = None
    rounds: Positive | None = None
    games: Games | None = None
    options: dict[str, Any] | None = None
    listed: bool | None = None
    rated: bool | None = None
    starts_at: Word | None = None
    break_seconds: BreakSeconds | None = None
    approval: bool | None = None
    clear: Annotated[list[Literal["rounds", "starts_at"]], Meta(max_length=2)] | None = None
    """The fields to do without."""


class Approve(TournamentRequest, tag="approve", frozen=True):
    """As its organiser, admit an applicant, to this event and its whole series. Reply: Ok."""

    player: Word


class SetResult(TournamentRequest, tag="set_result", frozen=True):
    """As its organiser or a moderator, say who won a game.

    A nil `winner` is a draw. No rating changes. Reply: Ok.
    """

    room: Word
    winner: Word | None = None


class ReplayPairing(TournamentRequest, tag="replay_pairing", frozen=True):
    """As its organiser or a moderator, void a game and give its players a new, unrated one.

    Reply: Ok.
    """

    room: Word


class Enter(TournamentRequest, tag="enter", frozen=True):
    """Enter a tournament, or apply if it needs approval.

    You get `illegal` if it is too late, and `forbidden` if it does not admit you. Reply: Ok.
    """

    level: Word | None = None
    """As its organiser, enter the AI at this level instead."""


class Withdraw(TournamentRequest, tag="withdraw", frozen=True):
    """Take no more games in a tournament. A game that is under way still counts. Reply: Ok."""


class StartTournament(TournamentRequest, tag="start_tournament", frozen=True):
    """As its organiser, start the first round now. Reply: Ok."""


class PauseTournament(TournamentRequest, tag="pause_tournament", frozen=True):
    """As its organiser, let no more games begin, or with `paused` false go on. Reply: Ok."""

    paused: bool = True


class RemoveEntrant(TournamentRequest, tag="remove_entrant", frozen=True):
    """As its organiser, take a player out for good. Reply: Ok."""

    player: Word
    same_address: bool = False
    """And everyone else who entered from that player's address."""


class EndTournament(TournamentRequest, tag="end_tournament", frozen=True):
    """As its organiser, end it with the standings as they are. Reply: Ok."""


class Tournament(TournamentRequest, tag="tournament", frozen=True):
    """Get the standings, and the pairings of a round, by default the newest.

    A connection follows at most 20 tournaments. Reply: TournamentPage.
    """

    round: Positive | None = None
    follow: bool = False


class Tournaments(Request, tag="tournaments", frozen=True):
    """List up to 20 listed tournaments that are coming or running. Reply: TournamentList."""

    follow: bool = False


class PastTournaments(Request, tag="past_tournaments", frozen=True):
    """List the listed tournaments that are over, the latest first. Reply: PastTournamentList."""

    before: Word | None = None
    limit: PageSize = 20


class Series(TournamentRequest, tag="series", frozen=True):
    """Get the events of a tournament's series, oldest first, and their summed table.

    Reply: SeriesPage.
    """


class UnfollowTournaments(Request, tag="unfollow_tournaments", frozen=True):
    """Stop one tournament's pushes, or without `tournament` those of the list. Reply: Ok."""

    tournament: Word | None = None


class TournamentHistory(Request, tag="tournament_history", frozen=True):
    """List the tournaments that you organise or entered, newest first.

    Reply: TournamentHistoryPage.
    """

    before: Word | None = None
    limit: PageSize = 20


class TournamentCreated(Ok, tag="ok", frozen=True):
    tournament: str


class TournamentPage(Ok, tag="ok", frozen=True):
    """A tournament's standings, and the pairings of one round."""

    about: TournamentListing
    status: Status
    round: int
    standings: list[TournamentStanding]
    pairings: list[TournamentPairing]
    next_ms: int | None
    """The wait for the start time, for the end of a break, or for those `awaited`."""
    rooms: list[str]
    applicants: list[Applicant] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)
    """The ids of the away or busy entrants whom it waits for."""
    corrections: list[Correction] = field(default_factory=list)


class TournamentList(Ok, tag="ok", frozen=True):
    tournaments: list[TournamentListing]


class PastTournamentList(Ok, tag="ok", frozen=True):
    tournaments: list[TournamentListing]
    next: str | None


class SeriesStanding(Struct, frozen=True):
    """One player's points, summed over the `events` in which they have a rank."""

    rank: int
    player: Player
    points: float
    events: int


class SeriesPage(Ok, tag="ok", frozen=True):
    """A series: its events' codes and listings, oldest first, and its table."""

    events: list[str]
    listings: list[TournamentListing]
    standings: list[SeriesStanding]


class OwnTournament(Struct, frozen=True):
    """A tournament that you organise or entered. `rank` is your position in the final standings."""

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
    applicants: list[Applicant] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)


class TournamentsChanged(Tagged, tag="tournaments", frozen=True):
    """The list that you follow, as it is now."""

    tournaments: list[TournamentListing]


REPLIES: dict[type[Request], type[Ok]] = {
    CreateTournament: TournamentCreated,
    EditTournament: Ok,
    Approve: Ok,
    SetResult: Ok,
    ReplayPairing: Ok,
    Enter: Ok,
    Withdraw: Ok,
    StartTournament: Ok,
    PauseTournament: Ok,
    RemoveEntrant: Ok,
    EndTournament: Ok,
    Tournament: TournamentPage,
    Tournaments: TournamentList,
    PastTournaments: PastTournamentList,
    Series: SeriesPage,
    UnfollowTournaments: Ok,
    TournamentHistory: TournamentHistoryPage,
}
PUSHES = TournamentChanged, TournamentsChanged
