"""The one interface behind which every mode of every game stands.

A mode is a stateless object over an immutable state. Deals, actions, views and events are plain
data, so that they can be stored and sent as they are. Time is game time: milliseconds since the
game started.
"""

from collections.abc import Mapping
from random import Random
from typing import (
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    Protocol,
    TypedDict,
    TypeVar,
    runtime_checkable,
)

from patternhall.engine.value import value

Deal = TypeVar("Deal")
State = TypeVar("State")
Action_contra = TypeVar("Action_contra", contravariant=True)

Plain = Mapping[str, object]
Options = Mapping[str, str | int | None]
Aid = Literal["hint", "review", "par"]

VOIDED = "voided"
"""The reason of a forfeit that closes a race in which a seat has finished, so that nobody wins.
Stored forfeits for `closed` leave such a seat its win."""


class Illegal(Exception):
    """A well-formed action that the rules forbid. The message is for the player: no secrets."""


class BadOptions(Exception):
    """Room options that the mode does not know or allow."""


class Setup(NamedTuple):
    """What a game starts from, besides its deal."""

    options: Options
    levels: tuple[str | None, ...]
    """Per seat: the AI's level, or None for anyone else."""


@value
class Event:
    """Something that happened. A viewer gets an update only when an event is theirs to see."""

    body: Plain
    only: int | None = None
    """The one seat that may see it. None means everyone, spectators too."""


@value
class Step:
    """A change: the state after it and what happened."""

    state: Any
    events: tuple[Event, ...]
    checkpoint: Plain | None = None
    """Enough to rebuild `state` from the deal with `Restorable.restore`, skipping all before."""


class Result(TypedDict):
    winners: list[int]
    scores: list[int | None]
    reason: str
    endings: NotRequired[list[str]]
    """How the game ended for each seat, where `reason` does not say it (R8)."""


@value
class Facts:
    """What a room must know about a mode before there is a game."""

    game: str
    mode: str
    seats: range
    levels: tuple[str, ...] = ()
    """The AI levels that may take a seat, by number and by name."""
    aids: tuple[Aid, ...] = ()
    reviewed: str | None = None
    """With the aid `review`: the type of the actions that it judges."""
    daily: bool = False
    """One deal for everyone, each day."""
    quick_match: bool = False
    abort_turn: int = 0
    """Between strangers, a seat aborts the game by letting this many turns lapse before it acts."""
    timed: bool = False
    """Each seat runs against the clock on its own. The mode is also `Timed`."""
    lists_endings: bool = False
    """Its seats end in different ways, so its result always has `endings`."""
    one_view: bool = False
    """Every seat sees just what a spectator sees, so one view serves them all."""
    rules: int = 1
    """Stored with each game. Raise it when old moves would replay differently, and keep the
    old mode: `catalogue.py` says how."""


class Mode(Protocol[Deal, State, Action_contra]):
    @property
    def facts(self) -> Facts: ...

    @property
    def deal_type(self) -> type[Deal]:
        """The shape of a deal, for checking one that comes from a file."""

    def options(self, given: Plain, public: bool, bots: bool = False) -> Options:
        """Check a creator's options and fill in the defaults. Raises BadOptions.

        With `bots` no person will play, so a clock may be shorter than anyone could follow.
        """

    def deal(self, rng: Random, options: Options) -> Deal:
        """Make all the chance of one game."""

    def start(self, deal: Deal, setup: Setup) -> State:
        """The state at time 0."""

    def prompt(self, state: State, seat: int) -> tuple[str, ...]:
        """The action types open to a seat: none when it has nothing to decide."""

    def apply(self, state: State, seat: int, action: Action_contra, now_ms: int) -> Step:
        """Play an action whose type is in the seat's prompt. Raises Illegal."""

    def fallback(self, state: State, seat: int) -> Plain:
        """A legal action for a prompted seat that takes no thought and brings the end nearer."""

    def deadline(self, state: State) -> int | None:
        """When the phase runs out. A game has a deadline from start to end, or never."""

    def expire(self, state: State, now_ms: int) -> Step:
        """Let the deadline pass. Every open prompt lapses."""

    def resume(self, state: State, now_ms: int) -> State:
        """Give back the time that an outage took, where the rules do."""

    def in_play(self, state: State, seat: int) -> bool:
        """Whether the seat still has a game to lose."""

    def forfeit(self, state: State, seats: tuple[int, ...], reason: str, now_ms: int) -> Step:
        """Take seats that are in play out of the game."""

    def view(self, state: State, seat: int | None, now_ms: int) -> Plain:
        """All that a seat, or with None a spectator, may see."""

    def result(self, state: State) -> Result | None: ...


AnyMode = Mode[Any, Any, Any]


@runtime_checkable
class Restorable(Protocol):
    """A mode whose games can grow long, and whose steps therefore carry checkpoints."""

    def restore(self, deal: Any, setup: Setup, checkpoint: Any) -> Any: ...


@runtime_checkable
class Solvable(Protocol):
    """A mode with the aid `par`."""

    def puzzle(self, state: Any) -> Plain:
        """What a solver needs, secrets included. Raises Illegal until the player has earned it."""


@runtime_checkable
class HasFirstSeat(Protocol):
    """A mode whose deal says who begins, which a match or a tournament evens out (K10)."""

    def first_seat(self, deal: Any) -> int: ...

    def begun_by(self, deal: Any, seat: int) -> Any:
        """The same deal, for this seat to begin."""


class Timed(Protocol):
    """A mode against the clock."""

    def first_finish_ms(self, state: Any) -> int | None:
        """When the first run was finished. To give up is not to finish."""

    def acted_ms(self, state: Any, seat: int) -> int:
        """The time of the seat's last action or, before that, of the start of its search."""

    def ending(self, state: Any, seat: int) -> str | None:
        """How the seat's run ended: `finished`, `gave_up`, `timeout` or `stopped`."""


def no_options(given: Plain) -> Options:
    """`Mode.options` for a mode that has none."""
    if given:
        raise BadOptions(f"this mode has no options: remove {min(given)[:40]!r}")
    return {}


def two_seat_result(scores: tuple[int, ...], out: tuple[int, ...], reason: str) -> Result:
    """The higher score wins, unless a seat is out of the game."""
    if out:
        winners = [seat for seat in (0, 1) if seat not in out]
    else:
        winners = [seat for seat in (0, 1) if scores[seat] > scores[1 - seat]]
    return {"winners": winners, "scores": list(scores), "reason": reason}


def forfeit_events(seats: tuple[int, ...], reason: str) -> tuple[Event, ...]:
    return tuple(Event({"type": "forfeited", "seat": seat, "reason": reason}) for seat in seats)


def add_at(numbers: tuple[int, ...], index: int, amount: int) -> tuple[int, ...]:
    changed = list(numbers)
    changed[index] += amount
    return tuple(changed)
