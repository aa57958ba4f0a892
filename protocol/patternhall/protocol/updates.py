"""The update of each mode, with its view and events typed. A new mode adds its update here."""

from typing import Any, Literal, NamedTuple, get_args

from patternhall.protocol import actions
from patternhall.protocol.hidden_patterns import RunEvent, RunView, ShowEvent, ShowView
from patternhall.protocol.pattern_king import KingEvent, KingView
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Tagged


class ShowUpdate(Update[ShowView, ShowEvent], frozen=True):
    """Find Hidden Patterns by the show's rules."""

    game: Literal["hidden-patterns"]
    mode: Literal["show"]


class RunUpdate(Update[RunView, RunEvent], frozen=True):
    """Find Hidden Patterns against the clock."""

    game: Literal["hidden-patterns"]
    mode: Literal["practice", "daily", "race"]


class KingUpdate(Update[KingView, KingEvent], frozen=True):
    """Pattern King, for two or alone."""

    game: Literal["pattern-king"]
    mode: Literal["duel", "high-score"]


class Family(NamedTuple):
    """Modes that share a view, events and actions, whose names in the schema start with `name`."""

    name: str
    update: type[Update[Any, Any]]
    actions: tuple[type[Tagged], ...]


FAMILIES = (
    Family("Show", ShowUpdate, (actions.Answer, actions.Pass, actions.End)),
    Family("Run", RunUpdate, (actions.Answer, actions.End, actions.GiveUp)),
    Family("King", KingUpdate, get_args(actions.PatternKingAction)),
)
