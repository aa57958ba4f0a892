"""One game on simulated time, between seats of any kind."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from patternhall.engine.match import Match, Move
from patternhall.engine.mode import Event, Result
from patternhall.tools.harness.bot_process import ProgramFailed

PATIENCE_SECONDS = 60
"""To load or join, to move where nothing else sets a limit, and to exit."""
_REASONS = {"crash": "abandoned", "overrun": "timeout"}
_Plans = dict[tuple[int, int], Move | None]
"""The answers so far, by seat and prompt."""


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


def referee(match: Match, seats: Sequence[Sitter], stand_ins: Sequence[Sitter] = ()) -> Outcome:
    """Play one game to its end.

    A seat at fault loses, unless it fails only after the game. If it has a stand-in, its rival
    plays on against that, off the record, and by a fault of its own loses too.
    """
    faults: list[Fault] = []
    sitters, plans = dict(enumerate(seats)), _Plans()
    for seat, sitter in sitters.items():
        with _noting(faults, seat):
            sitter.begin()
    match, moves = _play(match, sitters, plans, faults)
    if match.result is None:
        reason, beaten = _REASONS[faults[0].kind], {fault.seat for fault in faults}
        if stand_ins and len(beaten) < len(seats):
            own: list[Fault] = []
            sitters |= {seat: stand_ins[seat] for seat in beaten}
            if _play(match, sitters, plans, own)[0].result is None:
                beaten.update(fault.seat for fault in own)
            faults += own
        moves.append(forfeit(match, sorted(beaten), reason))
        match, _ = match.fold(moves[-1])
    for seat in sorted(sitters.keys() - {fault.seat for fault in faults}):
        with _noting(faults, seat):
            sitters[seat].finish()
    assert match.result is not None
    return Outcome(moves, match.result, faults)


def _play(
    match: Match, sitters: Mapping[int, Sitter], plans: _Plans, faults: list[Fault]
) -> tuple[Match, list[Move]]:
    """Play on until the end, or until there is a fault."""
    moves: list[Move] = []
    while match.result is None:
        prompts = [(seat, n) for seat, n in enumerate(match.numbers) if match.prompt(seat)]
        for seat, number in prompts:
            if (seat, number) not in plans and not faults:
                with _noting(faults, seat):
                    plans[seat, number] = sitters[seat].move(match)
        if faults:
            break
        moves.append(_earliest([plans[prompt] for prompt in prompts], match.deadline))
        match, step = match.fold(moves[-1])
        for seat, sitter in sitters.items():
            with _noting(faults, seat):
                sitter.show(match, step.events)
    return match, moves


def forfeit(match: Match, seats: list[int], reason: str) -> Move:
    return {"type": "forfeit", "at_ms": match.at_ms, "seats": seats, "reason": reason}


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
