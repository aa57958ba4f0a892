"""What a program that looks ahead needs of a mode, besides its rules. A server uses none of it."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from patternhall.engine.mode import Plain, Result, Setup


class Seen(NamedTuple):
    """All that one viewer knows of a game."""

    view: Any
    seat: int | None
    setup: Setup
    result: Result | None


class Sample(NamedTuple):
    state: Any
    now_ms: int = 0


class Lookahead(NamedTuple):
    actions: tuple[Plain, ...]
    """Every action that the mode can ever allow, in one spelling each."""
    legal: Callable[[Any, tuple[str, ...]], list[int]]
    """From a state and a seat's prompt: the places in `actions` of those that are open."""
    sample: Callable[[Seen, Random], Sample]
    """A random state that gives the viewer the same view. Raises ValueError if there is none."""
