"""A Python function's seat in an arena game.

Its module lives in a process of its own. So the arena survives a function that hangs or takes its
interpreter down, and two versions of one module can meet.
"""

import contextlib
import os

import msgspec

from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import Event
from patternhall.offline.header import Header
from patternhall.protocol.catalogue import Action
from patternhall.tools.arena.line_seat import timed_move
from patternhall.tools.arena.programs import Launch
from patternhall.tools.arena.referee import PATIENCE_SECONDS
from patternhall.tools.harness.bot_process import ProgramFailed, harmless
from patternhall.tools.harness.line_program import LineProgram

GRACE_SECONDS = 1
"""An answer that is no later than this spares its module from being loaded again."""

_hosts: dict[str, LineProgram] = {}
"""The processes that last from game to game, by module. They end with this one."""


def stop_hosts() -> None:
    while _hosts:
        _hosts.popitem()[1].close()


class FunctionSeat:
    """Plays a seat by calling a function.

    One that is `alone` gets a process for this seat and game only, so that it can neither learn
    from the other seat nor use the processor during other games.
    """

    def __init__(
        self,
        header: Header,
        seat: int,
        text: str,
        launch: Launch,
        move_ms: int | None,
        seed: int,
        alone: bool,
    ) -> None:
        self._header, self._seat, self._text = header, seat, text
        self._source, _, self._name = text.rpartition(":")
        self._launch, self._move_ms, self._seed, self._alone = launch, move_ms, seed, alone
        self._hosts = {} if alone else _hosts
        self._unseen: tuple[Event, ...] = (STARTED,)
        self._output = ""

    def begin(self) -> None:
        if self._source not in self._hosts:
            env = {"PYTHONHASHSEED": "0", **os.environ, **self._launch.settings}
            host = LineProgram(self._launch.command, self._source, self._alone, env)
            self._hosts[self._source] = host
        try:
            self._ask(self._seed, PATIENCE_SECONDS)
        except TimeoutError:
            raise ProgramFailed(f"{self._text} did not load within {PATIENCE_SECONDS} s") from None
        except ProgramFailed as problem:
            self._stop_host()  # It may hold half of the module.
            raise ProgramFailed(f"loading {problem}") from None

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        self._unseen += events

    def move(self, match: Match) -> Move | None:
        update = self._header.plain_update(match, self._seat, self._unseen, match.at_ms)
        host, self._unseen = self._hosts[self._source], ()

        def ask(seconds: float) -> Action:
            return host.action(self._ask(update, seconds))

        return timed_move(host, ask, match, self._seat, self._move_ms)

    def finish(self) -> None:
        pass

    def close(self) -> str:
        if self._alone:
            self._stop_host()
        return self._output

    def _ask(self, given: object, seconds: float) -> bytes:
        """Send the host a question, and give its answer. Raises TimeoutError or ProgramFailed."""
        host = self._hosts[self._source]
        try:
            answer = host.ask((self._name, given), seconds)
        except TimeoutError:
            if self._alone or not host.skip_answer(GRACE_SECONDS):
                self._stop_host()
            raise
        except ProgramFailed:
            self._stop_host()
            raise
        with contextlib.suppress(ValueError):
            traceback = msgspec.json.decode(answer, type=str)
            raise ProgramFailed(f"{self._text} failed:\n{harmless(traceback.encode())}")
        return answer

    def _stop_host(self) -> None:
        if host := self._hosts.pop(self._source, None):
            host.close()
            self._output = host.errors
