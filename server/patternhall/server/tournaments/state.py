"""All that is known of a tournament. This is a stored format: a new field needs a default.

It holds ids and no names, as a room's log does. Whoever changes one has decoded a copy of their
own, and `saved.save` stores it only if nobody else has stored another meanwhile.
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from patternhall.protocol.tournaments import Admits, Ending, EntrantStatus, Format, Hold
from patternhall.protocol.values import Options, Status
from patternhall.server.store.occupant import Occupant

NO_SHOW_SECONDS = 60
BUSY_SECONDS = 300
"""The longest that a game waits for an entrant who is in another."""
WAIT_SECONDS = 30
"""For entrants who are missing from a Swiss round, or are the last to return from an outage."""
RULES = 2
"""Of the standings. A tournament keeps the rules that it began under."""


class RoundsFiled(Exception):
    """Earlier rounds are needed, and were not loaded."""


class Plan(Struct, frozen=True):
    """What the organiser chose."""

    organiser: Occupant
    game: str
    mode: str
    options: Options
    format: Format
    rounds: int | None
    games: int
    """A pairing is the best of this many."""
    admits: Admits
    rated: bool
    starts_ms: int | None
    break_ms: int
    capacity: int
    approval: bool = False
    utc_offset_minutes: int = 0


class Entrant(Struct, array_like=True):
    who: Occupant
    rating: int
    """As it was on entering. It seeds the Swiss rounds."""
    status: EntrantStatus = "entered"
    no_shows: int = 0
    lapses: int = 0
    """The games in a row that they have let run out."""
    starts: int = 0
    """The games that they began, less those that their opponents began."""
    began_last: bool = False
    address_mark: int | None = None
    """Tells entrants apart by address, and names none. Not for the approved, nor after the end."""


class Applicant(Struct, array_like=True):
    entrant: Entrant
    new: bool
    """To the series."""


class Game(Struct, array_like=True):
    room: str
    opened_ms: int
    scores: list[float] | None = None
    """In the order of the pairing's players, once the game is over."""
    times: list[int | None] | None = None
    """Of a race."""
    turned: bool | None = None
    """Whether its seats are in the reverse of the pairing's order. By default every second is."""
    no_shows: list[str] = []
    lapsed: list[str] = []
    """Those who let it run out, the no-shows among them."""
    finishers: list[str] = []
    stopped: list[str] = []
    """While a race runs: those who have finished, and all whose run is over."""


class Pairing(Struct, array_like=True):
    """A match of two, a race of all, or one who has a bye or, if absent, misses the round."""

    players: list[str]
    games: list[Game] = []
    absent: list[str] = []
    """Those who forfeit it: they did not show up, or have left the tournament."""
    points: list[float] | None = None
    ready_ms: int = 0
    """Its next game begins no sooner."""
    held_ms: int | None = None
    """Since when its next game has waited at the gate."""
    awaited: list[str] = []
    """For whom."""
    first: int = 0
    """The seat that begins each of its games, where the game lets that be chosen (K10)."""
    void: list[str] = []
    """The rooms of games that no longer count."""
    unrated: bool = False
    """Its next game replays one that was made void by hand, and may have been rated."""

    @property
    def live(self) -> Game | None:
        undecided = self.points is None and self.games and self.games[-1].scores is None
        return self.games[-1] if undecided else None

    @property
    def scores(self) -> list[float]:
        played = [game.scores for game in self.games if game.scores]
        return [sum((each[side] for each in played), 0.0) for side in range(len(self.players))]

    @property
    def played(self) -> bool:
        """Whether its players have met at the board, as they have not in a forfeit."""
        return any(game.scores and not game.no_shows for game in self.games)

    @property
    def missed(self) -> bool:
        return len(self.players) == 1 and bool(self.absent)

    def is_turned(self, game_number: int) -> bool:
        """Whether a game has its seats reversed. Games count from 0, and the next evens them."""
        turned = [bool(n % 2) if g.turned is None else g.turned for n, g in enumerate(self.games)]
        return turned[game_number] if game_number < len(turned) else 2 * sum(turned) < len(turned)


class Wait(Struct, array_like=True):
    """A short wait for entrants, before the start or a Swiss round."""

    until_ms: int
    players: list[str] = []
    stuck: bool = False
    """It has run out, and too few are here. It starts again when there are enough."""


class Outage(Struct, array_like=True):
    """Most entrants have gone at once."""

    since_ms: int
    cut_off: list[str]
    missing: list[str] = []
    """Those of them who are not back."""
    until_ms: int | None = None
    """Set once most are."""


class Correction(Struct, array_like=True):
    kind: Literal["result", "replay", "edit"]
    by: Occupant
    at_ms: int
    round: int | None = None
    room: str | None = None
    players: list[str] = []
    winner: str | None = None


class Tournament(Struct):
    plan: Plan
    created_ms: int
    status: Status = "waiting"
    entrants: dict[str, Entrant] = {}
    """By id, in order of entry."""
    barred: list[str] = []
    rounds: list[list[Pairing]] = []
    """One that is empty has been filed away, so that a step costs the same in every round."""
    last_round: int | None = None
    """Its number, from the start on."""
    next_round_ms: int | None = None
    """Set between rounds."""
    paused_ms: int | None = None
    finished_ms: int | None = None
    ending: Ending | None = None
    patient_from_ms: int = 0
    """When the server last came back from a long stop. No wait before that makes it expire."""
    chosen_ms: int | None = None
    """The start that the organiser chose, while a jump of the clock has moved it."""
    rules: int = 1
    applicants: dict[str, Applicant] = {}
    barred_marks: list[int] = []
    """Of addresses that the organiser has cleared out. Entrants from them need approval."""
    wait: Wait | None = None
    outage: Outage | None = None
    calm_ms: int = 0
    """A start by hand, or the end of the last outage. Who went before is no part of the next."""
    over_limit: bool = False
    """Its games wait, as its organiser's address has opened too many rooms."""
    corrections: list[Correction] = []
    began_ms: int | None = None

    @property
    def active(self) -> list[str]:
        """The entrants who are to be given games."""
        return [player for player, entrant in self.entrants.items() if entrant.status == "entered"]

    @property
    def current(self) -> list[Pairing]:
        return self.rounds[-1] if self.rounds else []

    @property
    def undecided(self) -> list[Pairing]:
        """Those of the current round, and earlier ones that are being replayed."""
        return [each for pairings in self.rounds for each in pairings if each.points is None]

    @property
    def on_hold(self) -> bool:
        """Whether no game may begin."""
        return self.paused_ms is not None or self.outage is not None

    @property
    def awaited(self) -> list[str]:
        if self.status != "playing":
            return []
        if self.outage:
            return self.outage.missing
        return self.wait.players if self.wait else [p for it in self.undecided for p in it.awaited]

    @property
    def held(self) -> Hold | None:
        if self.outage:
            return "outage"
        return "limit" if self.over_limit else "entrants" if self.awaited else None

    def all_rounds(self) -> list[list[Pairing]]:
        """Raises RoundsFiled."""
        if not all(self.rounds):
            raise RoundsFiled
        return self.rounds

    def pairings(self) -> Iterator[Pairing]:
        """Raises RoundsFiled."""
        return (pairing for pairings in self.all_rounds() for pairing in pairings)

    def live_games(self) -> list[tuple[Pairing, Game]]:
        """The games whose results it waits for."""
        if self.status != "playing":
            return []
        return [(pairing, game) for pairing in self.undecided if (game := pairing.live)]

    def seats(self, pairing: Pairing, game_number: int) -> tuple[Occupant, ...]:
        """Who sits where in one game of a pairing. A match's players change seats with each."""
        order = pairing.players[::-1] if pairing.is_turned(game_number) else pairing.players
        return tuple(self.entrants[player].who for player in order)
