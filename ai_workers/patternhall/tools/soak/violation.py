"""The kinds of violation that a soak reports, and the exceptions that stop a game or the run."""

from typing import Literal, NamedTuple

Check = Literal[
    "outcome", "lost", "twice", "order", "secret", "clock", "stuck", "record", "refused",
    "leak", "server", "player",
]  # fmt: skip


class Violation(NamedTuple):
    check: Check
    detail: str


class Halt(Exception):
    """A violation after which its game cannot go on."""

    def __init__(self, check: Check, detail: str) -> None:
        super().__init__(detail)
        self.violation = Violation(check, detail)


class CannotRun(Exception):
    """There is no server to test. The message is for the user."""
