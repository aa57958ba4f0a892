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
    """What a viewer sees of the show.

    `round_scores` holds both seats' points in each round so far, this one included. `passes` counts
    the passes in a row and `turns` the round's finished turns. `phase_ms` is the full length of the
    phase.
    """

    phase: Literal["countdown", "turn", "bonus", "reveal", "over"]
    round: int
    board: list[str] | None
    target: list[str] | None
    turn: int | None
    scores: list[int]
    found: list[Find]
    dice: list[list[int]]
    matches: list[str] | None
    round_scores: list[list[int]]
    passes: int
    turns: int
    phase_ms: int | None


class RoundStarted(Tagged, tag="round_started", frozen=True):
    round: int
    turn: int


class ShowAnswered(Tagged, tag="answered", frozen=True):
    seat: int
    square: str
    verdict: Verdict
    points: int


class ShowCalledEnd(Tagged, tag="called_end", frozen=True):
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
    """What a viewer sees of a run against the clock.

    `phase` is `over` once your own run is. `targets` holds the target of each of `matches`.
    """

    phase: Literal["countdown", "search", "over"]
    board: list[str] | None
    target: list[str] | None
    target_number: int
    found: list[str]
    penalty_ms: int
    time_ms: int
    matches: list[list[str]]
    targets: list[list[str]]
    rivals: list[Rival]


class SearchStarted(Tagged, tag="search_started", frozen=True):
    """The countdown is over."""


class RunAnswered(Tagged, tag="answered", frozen=True):
    seat: int
    square: str
    verdict: Verdict
    penalty_ms: int


class RunCalledEnd(Tagged, tag="called_end", frozen=True):
    seat: int
    right: bool
    penalty_ms: int


class Advanced(Tagged, tag="advanced", frozen=True):
    seat: int
    target_number: int


class RunOver(Tagged, tag="run_over", frozen=True):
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
