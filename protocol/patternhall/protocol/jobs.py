"""What the server and its AI workers say to each other.

On a pipe, each message is a 4-byte big-endian length and then msgpack. A worker first sends an
empty message, to say that it is ready, and then one Outcome for each Job.
"""

from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder

from patternhall.protocol.values import Tagged

MAX_MESSAGE_BYTES = 1 << 20
Plain = dict[str, Any]


class Turn(Tagged, tag="turn", frozen=True):
    """Choose an action from a seat's view. A hint is a turn at level `hard`. Answer: Choice."""

    game: str
    mode: str
    level: str
    seat: int
    view: Any
    actions: tuple[str, ...]
    clock_ms: int | None
    """Game time left to act in, which the human-like delay should respect."""


class Judge(Tagged, tag="judge", frozen=True):
    """Compare one placement with the best that its view allowed. Answer: Verdict."""

    game: str
    seat: int
    view: Any
    actions: tuple[str, ...]
    played: Plain


class Solve(Tagged, tag="solve", frozen=True):
    """Find the best line for the engine's `Solvable.puzzle`. Answer: Solution."""

    game: str
    puzzle: Any


Task = Turn | Judge | Solve


class Job(Struct, frozen=True):
    """A task for a worker.

    `budget_ms` is real time: a worker answers within it, with its best so far.
    """

    id: int
    task: Task
    seed: int
    budget_ms: int
    timed: bool = True
    """If not, the worker counts its work instead, so that the answer follows from the seed."""


class Choice(Tagged, tag="choice", frozen=True):
    """The action that a worker chose.

    `delay_ms` is game time from the prompt to the action. The server waits it out.
    """

    action: Plain
    delay_ms: int


class Verdict(Tagged, tag="verdict", frozen=True):
    best: Plain
    points_lost: float


class Solution(Tagged, tag="solution", frozen=True):
    score: int
    proven: bool
    line: list[Plain]


class Failure(Tagged, tag="failure", frozen=True):
    reason: str


Answer = Choice | Verdict | Solution


class Outcome(Struct, frozen=True):
    id: int
    answer: Answer | Failure
    cpu_us: int


decode_job = Decoder(Job).decode
decode_outcome = Decoder(Outcome).decode
