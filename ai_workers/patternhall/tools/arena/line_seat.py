"""The seat of a program that reads and writes lines.

The arena talks to it in the bridge's place, so it needs no network and can live in a sandbox.
"""

import os
import time
from collections.abc import Callable

import msgspec

from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import Event, Illegal
from patternhall.offline.header import Header
from patternhall.protocol.catalogue import Action
from patternhall.tools.arena.programs import Launch
from patternhall.tools.arena.referee import PATIENCE_SECONDS, Overrun, clock_seconds
from patternhall.tools.harness.line_program import LineProgram

START_SECONDS = 5
"""What its first move may take besides, since nothing else tells us that it has started."""


class LineSeat:
    def __init__(
        self, header: Header, seat: int, name: str, launch: Launch, move_ms: int | None
    ) -> None:
        self._header, self._seat, self._name = header, seat, name
        self._launch, self._move_ms = launch, move_ms
        self._program: LineProgram | None = None
        self._events: tuple[Event, ...] = ()
        self._extra: float = START_SECONDS

    def begin(self) -> None:
        command, settings = self._launch
        self._program = LineProgram(command, self._name, capture=True, env=os.environ | settings)
        self.show(self._header.start, (STARTED,))

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        assert self._program
        self._events += events
        if not match.prompt(self._seat):
            self._program.tell(self._update(match))

    def move(self, match: Match) -> Move | None:
        program, update = self._program, self._update(match)
        assert program
        extra, self._extra = self._extra, 0

        def ask(seconds: float) -> Action:
            return program.action(program.ask(update, seconds))

        return timed_move(program, ask, match, self._seat, self._move_ms, extra)

    def finish(self) -> None:
        assert self._program
        self._program.finish()

    def close(self) -> str:
        if self._program is None:
            return ""
        self._program.close()
        return self._program.errors

    def _update(self, match: Match) -> dict[str, object]:
        events, self._events = self._events, ()
        return self._header.plain_update(match, self._seat, events, match.at_ms)


def timed_move(
    program: LineProgram,
    ask: Callable[[float], Action],
    match: Match,
    seat: int,
    move_ms: int | None,
    extra: float = 0,
) -> Move | None:
    """Ask for an action, giving the seconds that it may take, and make a legal move of it.

    Gives None if the game's clock ran out first. Raises Overrun or ProgramFailed.
    """
    clock, began = clock_seconds(match), time.monotonic()
    seconds = move_ms / 1000 if move_ms else PATIENCE_SECONDS + (clock or 0)
    try:
        action = msgspec.to_builtins(ask(seconds + extra))
    except TimeoutError:
        if not move_ms:
            raise program.failure(program.silence(seconds)) from None
        late = program.silence(seconds + extra) if extra else f"made no move within {move_ms} ms"
        raise Overrun(late) from None
    if clock is not None and time.monotonic() - began > clock + extra:
        return None
    move: Move = {"type": "act", "at_ms": match.at_ms, "seat": seat, "action": action}
    try:
        match.fold(move)
    except Illegal as problem:
        played = msgspec.json.encode(action).decode()
        raise program.failure(f"played {played}, illegally: {problem}") from None
    return move
