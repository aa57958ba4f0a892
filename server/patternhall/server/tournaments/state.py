"""All that is known of a tournament. This is a stored format: a new field needs a default.

It holds ids and no names, as a room's log does. Whoever changes one has decoded a copy of their
own, and `saved.save` stores it only if nobody else has stored another meanwhile.
"""

from collections.abc import Iterator

from msgspec import Struct

from patternhall.protocol.tournaments import Admits, Ending, EntrantStatus, Format
from patternhall.protocol.values import Options, Status
from patternhall.server.store.occupant import Occupant

NO_SHOW_SECONDS = 60
BUSY_SECONDS = 300
"""The longest that a game waits for an entrant who is in another."""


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


class Entrant(Struct, array_like=True):
    who: Occupant
    rating: int
    """As it was on entering. It seeds the Swiss rounds."""
    status: EntrantStatus = "entered"
    no_shows: int = 0


class Game(Struct, array_like=True):
    room: str
    opened_ms: int
    scores: list[float] | None = None
    """In the order of the pairing's players, once the game is over."""
    times: list[int | None] | None = None
    """Of a race."""


class Pairing(Struct, array_like=True):
    """A match of two, a bye for one, or a race of all."""

    players: list[str]
    games: list[Game] = []
    absent: list[str] = []
    """Those who forfeit it: they did not show up, or have left the tournament."""
    points: list[float] | None = None
    ready_ms: int = 0
    """Its next game begins no sooner."""
    held_ms: int | None = None
    """Since when its next game has waited at the gate."""

    @property
    def live(self) -> Game | None:
        undecided = self.points is None and self.games and self.games[-1].scores is None
        return self.games[-1] if undecided else None

    @property
    def scores(self) -> list[float]:
        played = [game.scores for game in self.games if game.scores]
        return [sum((each[side] for each in played), 0.0) for side in range(len(self.players))]


class Tournament(Struct):
    plan: Plan
    created_ms: int
    status: Status = "waiting"
    entrants: dict[str, Entrant] = {}
    """By id, in order of entry."""
    barred: list[str] = []
    rounds: list[list[Pairing]] = []
    last_round: int | None = None
    """Its number, fixed at the start."""
    next_round_ms: int | None = None
    """Set between rounds."""
    paused_ms: int | None = None
    finished_ms: int | None = None
    ending: Ending | None = None
    patient_from_ms: int = 0
    """When the server last came back from a long stop. No wait before that makes it expire."""
    chosen_ms: int | None = None
    """The start that the organiser chose, while a jump of the clock has moved it."""

    @property
    def active(self) -> list[str]:
        """The entrants who are to be given games."""
        return [player for player, entrant in self.entrants.items() if entrant.status == "entered"]

    @property
    def current(self) -> list[Pairing]:
        return self.rounds[-1] if self.rounds else []

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for pairings in self.rounds for pairing in pairings)

    def live_games(self) -> list[tuple[Pairing, Game]]:
        """The games whose results it waits for."""
        if self.status != "playing":
            return []
        return [(pairing, game) for pairing in self.current if (game := pairing.live)]

    def seats(self, pairing: Pairing, game_number: int) -> tuple[Occupant, ...]:
        """Who sits where in one game of a pairing.

        A match's players change seats with each game. Games count from 0.
        """
        order = pairing.players[::-1] if game_number % 2 else pairing.players
        return tuple(self.entrants[player].who for player in order)
