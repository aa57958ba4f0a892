"""One game on simulated time, between seats of any kind."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from patternhall.engine.match import Match, Move
from patternhall.engine.mode import Event, Result
from patternhall.tools.harness.bot_process import ProgramFailed

PATIENCE_SECONDS = 60
"""To load or join, to move where nothing else sets a limit, and to exit."""
_REASONS = {"crash": "abandoned", "overrun": "timeout"}


class Overrun(Exception):
    """A move took longer than `--move-ms`."""


class Sitter(Protocol):
    """Whoever sits in a seat. All but `close` may raise ProgramFailed."""

    def begin(self) -> None: ...

    def show(self, match: Match, events: tuple[Event, ...]) -> None: ...

    def move(self, match: Match) -> Move | None:
        """Choose a move, or give None if the game's clock runs out first. Raises Overrun."""

    def finish(self) -> None: ...

    def close(self) -> str:
        """Stop the player, and give the end of what it wrote for its author."""


class Fault(Struct, frozen=True):
    seat: int
    kind: Literal["crash", "overrun"]
    detail: str


class Outcome(NamedTuple):
    moves: list[Move]
    result: Result
    faults: list[Fault]


def referee(match: Match, seats: Sequence[Sitter]) -> Outcome:
    """Play one game to its end.

    The first seat at fault loses. One that fails only after the game keeps its result.
    """
    moves: list[Move] = []
    faults: list[Fault] = []
    plans: dict[tuple[int, int], Move | None] = {}
    present = []
    for seat, sitter in enumerate(seats):
        if not faults:
            with _noting(faults, seat):
                sitter.begin()
                present.append(seat)
    while match.result is None:
        prompts = [(seat, n) for seat, n in enumerate(match.numbers) if match.prompt(seat)]
        for seat, number in prompts:
            if (seat, number) not in plans and not faults:
                with _noting(faults, seat):
                    plans[seat, number] = seats[seat].move(match)
        if faults:
            move = forfeit(match, faults[0].seat, _REASONS[faults[0].kind])
        else:
            move = _earliest([plans[prompt] for prompt in prompts], match.deadline)
        match, step = match.fold(move)
        moves.append(move)
        for seat in present:
            with _noting(faults, seat):
                seats[seat].show(match, step.events)
    for seat in sorted(set(present) - {fault.seat for fault in faults}):
        with _noting(faults, seat):
            seats[seat].finish()
    return Outcome(moves, match.result, faults)


def forfeit(match: Match, seat: int, reason: str) -> Move:
    return {"type": "forfeit", "at_ms": match.at_ms, "seats": [seat], "reason": reason}


def clock_seconds(match: Match) -> float | None:
    return None if match.deadline is None else (match.deadline - match.at_ms) / 1000


def _earliest(plans: list[Move | None], deadline: int | None) -> Move:
    moves = [move for move in plans if move]
    if deadline is not None:
        moves.append({"type": "expire", "at_ms": deadline})
    return min(moves, key=lambda move: move["at_ms"])


@contextmanager
def _noting(faults: list[Fault], seat: int) -> Iterator[None]:
    try:
        yield
    except ProgramFailed as problem:
        faults.append(Fault(seat, "crash", str(problem)))
    except Overrun as problem:
        faults.append(Fault(seat, "overrun", str(problem)))
