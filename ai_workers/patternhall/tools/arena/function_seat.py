"""A Python function's seat in an arena game.

Its module lives in a process of its own, which lasts from game to game. So the arena survives a
function that hangs or takes its interpreter down, and two versions of one module can meet.
"""

import multiprocessing
import os
import sys
import time
from typing import Any

import msgspec

from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import Event, Illegal
from patternhall.offline.header import Header
from patternhall.tools.arena.entrants import BadPlan
from patternhall.tools.arena.referee import PATIENCE_SECONDS, Overrun, clock_seconds
from patternhall.tools.harness.bot_process import OUTPUT_BYTES, ProgramFailed
from patternhall.tools.harness.launcher import Child
from patternhall.tools.verify import printable

GRACE_SECONDS = 1
"""An answer that is no later than this spares its module from being loaded again."""
_STDERR = 2


class _Host:
    def __init__(self, source: str) -> None:
        self._source = source
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            module = "patternhall.tools.arena.function_host"
            self._process = Child(
                [sys.executable, "-Pum", module, str(theirs.fileno()), source],
                pass_fds=[theirs.fileno()],
                stdout=_STDERR,
                env={"PYTHONHASHSEED": "0"} | dict(os.environ),
            )

    def ask(self, name: str, given: object, seconds: float) -> Any:
        """Send the process a question, and wait for its answer.

        Raises TimeoutError or ProgramFailed.
        """
        try:
            self._pipe.send_bytes(msgspec.msgpack.encode((name, given)))
            if not self._pipe.poll(seconds):
                self._drop_late_answer()
                raise TimeoutError
            answer = msgspec.msgpack.decode(self._pipe.recv_bytes())
        except (EOFError, ConnectionError):
            status = self.stop()
            raise ProgramFailed(f"{self._source}:{name} exited with status {status}") from None
        if isinstance(answer, str):
            said = "\n".join(map(printable, answer[-OUTPUT_BYTES:].splitlines()))
            raise ProgramFailed(f"{self._source}:{name} failed:\n{said}")
        return answer

    def stop(self) -> int:
        del _hosts[self._source]
        with self._process, self._pipe:
            pass
        return self._process.wait()

    def _drop_late_answer(self) -> None:
        if self._pipe.poll(GRACE_SECONDS):
            self._pipe.recv_bytes()
        else:
            self.stop()


_hosts: dict[str, _Host] = {}
"""Those of this process, by module. They end with it."""


def stop_hosts() -> None:
    for host in list(_hosts.values()):
        host.stop()


class FunctionSeat:
    def __init__(
        self, header: Header, seat: int, text: str, move_ms: int | None, seed: int
    ) -> None:
        self._header, self._seat, self._text = header, seat, text
        self._source, _, self._name = text.rpartition(":")
        self._move_ms, self._seed = move_ms, seed
        self._unseen: tuple[Event, ...] = (STARTED,)

    def begin(self) -> None:
        """Load the function for a new game.

        Raises BadPlan: a function that cannot be loaded would lose every game.
        """
        if self._source not in _hosts:
            _hosts[self._source] = _Host(self._source)
        try:
            _hosts[self._source].ask(self._name, self._seed, PATIENCE_SECONDS)
        except TimeoutError:
            raise BadPlan(f"{self._text} did not load within {PATIENCE_SECONDS} s") from None
        except ProgramFailed as problem:
            raise BadPlan(f"loading {problem}") from None

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        self._unseen += events

    def move(self, match: Match) -> Move | None:
        update = self._header.plain_update(match, self._seat, self._unseen, match.at_ms)
        self._unseen, clock, began = (), clock_seconds(match), time.monotonic()
        seconds = self._move_ms / 1000 if self._move_ms else PATIENCE_SECONDS + (clock or 0)
        try:
            action = _hosts[self._source].ask(self._name, update, seconds)
        except TimeoutError:
            if self._move_ms:
                raise Overrun(f"made no move within {self._move_ms} ms") from None
            raise ProgramFailed(f"{self._text} made no move within {seconds:g} s") from None
        if clock is not None and time.monotonic() - began > clock:
            return None
        move: Move = {"type": "act", "at_ms": match.at_ms, "seat": self._seat, "action": action}
        try:
            match.fold(move)
        except Illegal as problem:
            raise ProgramFailed(f"{self._text} played {action}, illegally: {problem}") from None
        return move

    def finish(self) -> None:
        pass

    def close(self) -> None:
        pass
