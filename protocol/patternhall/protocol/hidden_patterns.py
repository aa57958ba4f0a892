"""The actions, views, events and updates of Find Hidden Patterns."""

from typing import Literal

from msgspec import Struct

from patternhall.protocol.events import RoomEvent
from patternhall.protocol.family import Family
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Tagged, Word

Verdict = Literal["match", "repeat", "wrong"]


class Answer(Tagged, tag="answer", frozen=True):
    """Name a match by its top-left square, such as `C7`."""

    square: Word


class Pass(Tagged, tag="pass", frozen=True):
    """Hand the turn over, or leave the bonus window."""


class End(Tagged, tag="end", frozen=True):
    """Claim that every match has been found."""


class GiveUp(Tagged, tag="give_up", frozen=True):
    """Stop a run against the clock."""


HiddenPatternsAction = Answer | Pass | End | GiveUp


class Find(Struct, frozen=True):
    square: str
    seat: int


class ShowView(Struct, frozen=True):
    """What you see of the show."""

    phase: Literal["countdown", "turn", "bonus", "reveal", "over"]
    round: int
    board: list[str] | None
    target: list[str] | None
    turn: int | None
    """The seat that is to act."""
    scores: list[int]
    found: list[Find]
    dice: list[list[int]]
    """Both seats' rolls. The higher of the last pair starts round 1."""
    matches: list[str] | None
    """All of this round's, once it is over."""
    round_scores: list[list[int]]
    """Both seats' points in each round so far."""
    passes: int
    """The passes in a row."""
    turns: int
    """The finished turns of this round."""
    phase_ms: int | None
    """The full length of this phase."""


class RoundStarted(Tagged, tag="round_started", frozen=True):
    round: int
    turn: int


class ShowAnswered(Tagged, tag="answered", frozen=True):
    """A seat answered in the show."""

    seat: int
    square: str
    verdict: Verdict
    points: int


class ShowCalledEnd(Tagged, tag="called_end", frozen=True):
    """A seat called `end` in the show."""

    seat: int
    right: bool
    points: int


class Passed(Tagged, tag="passed", frozen=True):
    """The seat passed. `bonus` is true when the seat only left its bonus window."""

    seat: int
    timeout: bool
    bonus: bool


class RoundOver(Tagged, tag="round_over", frozen=True):
    round: int
    reason: Literal["end", "passes", "turns"]


ShowEvent = RoomEvent | RoundStarted | ShowAnswered | ShowCalledEnd | Passed | RoundOver


class Rival(Struct, frozen=True):
    """Another racer's progress.

    `finished` is true once the run has stopped, for whatever reason.
    """

    seat: int
    target_number: int
    finished: bool


class RunView(Struct, frozen=True):
    """What you see of a run against the clock."""

    phase: Literal["countdown", "search", "over"]
    """This is `over` once your own run is."""
    board: list[str] | None
    target: list[str] | None
    target_number: int
    found: list[str]
    penalty_ms: int
    time_ms: int
    """Your time so far, penalties included."""
    matches: list[list[str]]
    """The squares of each target that you have cleared. `targets` has those targets."""
    targets: list[list[str]]
    rivals: list[Rival]


class SearchStarted(Tagged, tag="search_started", frozen=True):
    """The countdown is over."""


class RunAnswered(Tagged, tag="answered", frozen=True):
    """You answered in a run. Rivals do not get this."""

    seat: int
    square: str
    verdict: Verdict
    penalty_ms: int


class RunCalledEnd(Tagged, tag="called_end", frozen=True):
    """You called `end` in a run."""

    seat: int
    right: bool
    penalty_ms: int


class Advanced(Tagged, tag="advanced", frozen=True):
    """A racer moved on to this target."""

    seat: int
    target_number: int


class RunOver(Tagged, tag="run_over", frozen=True):
    """A run has stopped, finished or not."""

    seat: int


RunEvent = RoomEvent | SearchStarted | RunAnswered | RunCalledEnd | Advanced | RunOver


class ShowUpdate(Update[ShowView, ShowEvent], frozen=True):
    """Find Hidden Patterns by the show's rules."""

    game: Literal["hidden-patterns"]
    mode: Literal["show"]


class RunUpdate(Update[RunView, RunEvent], frozen=True):
    """Find Hidden Patterns against the clock."""

    game: Literal["hidden-patterns"]
    mode: Literal["practice", "daily", "race"]


FAMILIES = (
    Family("Show", ShowUpdate, (Answer, Pass, End)),
    Family("Run", RunUpdate, (Answer, End, GiveUp)),
)
