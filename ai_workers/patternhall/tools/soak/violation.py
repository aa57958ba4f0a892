"""The kinds of violation that a soak reports, and the exceptions that stop a game or the run."""

from typing import Literal, NamedTuple, get_args

Feature = Literal["lobby", "quick-match", "rematch", "hint", "challenge", "tournament"]
"""A part of the server that a game can go through. Each is the name of a check too."""
Check = Literal[
    "outcome", "lost", "twice", "order", "secret", "clock", "stuck", "record", "refused",
    "leak", "server", "player", Feature,
]  # fmt: skip
FEATURES: tuple[Feature, ...] = get_args(Feature)
CHECKS: tuple[Check, ...] = get_args(Check)


class Violation(NamedTuple):
    check: Check
    detail: str


class Halt(Exception):
    """A violation after which its game cannot go on."""

    def __init__(self, check: Check, detail: str) -> None:
        super().__init__(detail)
        self.violation = Violation(check, detail)
