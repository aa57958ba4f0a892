"""Any command as a player.

The program finds the server's address in PATTERNHALL_URL and a room to `join` in PATTERNHALL_ROOM.
It plays that room to its end and exits with status 0, or at once with status 3 if it does not play
that kind of game.
"""

import asyncio
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from typing import Self

from patternhall.tools.harness.launcher import Watchdog

OUTPUT_BYTES = 4000
_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


class ProgramFailed(Exception):
    """The program could not be started, did not exit in time, or exited with an error."""


def parse_command(text: str) -> list[str]:
    """A command written as for a shell, though no shell runs it. Raises ProgramFailed.

    What could be read in two ways is refused, since the wrong program would get the credit.
    """
    text = text.strip()
    for part in re.finditer(r"\S+", text):
        _refuse_split_path(text[: part.end()], text[part.end() :])
    try:
        words = shlex.split(text)
    except ValueError as problem:
        raise ProgramFailed(f"cannot read the command {text!r}: {problem}") from None
    for word in words:
        if word in _SHELL_OPERATORS and not re.search(r"""['"\\]""", text):
            advice = shlex.join(["sh", "-c", text])
            raise ProgramFailed(f"no shell runs the command, so {word} is no use: write {advice}")
    return checked(words)


def _refuse_split_path(path: str, rest: str) -> None:
    if len(words := path.split(maxsplit=1)) > 1 and (os.path.isfile(path) or shutil.which(path)):
        # The outer quotes are for the user's shell, which would otherwise take the inner ones.
        advice = f'to run that file, put quotes inside the command: "{shlex.quote(path)}{rest}"'
        if shutil.which(words[0]):
            advice += f"; to run {words[0]}, write \"'{words[0]}' {words[1]}{rest}\""
        raise ProgramFailed(f"{path!r} is a file with a space in its name: {advice}")


def checked(command: Sequence[str]) -> list[str]:
    """Give the command back, or raise ProgramFailed now if it could never start."""
    if not command:
        raise ProgramFailed("the command is empty")
    program = command[0]
    if shutil.which(program):
        return list(command)
    if not os.path.isfile(program):
        raise ProgramFailed(f"cannot run {program!r}: no such program, or it is not executable")
    if program.endswith(".py"):
        advice = f'name its interpreter too, as in "{shlex.join(["python", *command])}"'
    elif os.access(program, os.X_OK):
        advice = f"write ./{program}"
    else:
        advice = "it is not executable, so name its interpreter too, or use chmod +x"
    raise ProgramFailed(f"cannot run {program!r} by itself: {advice}")


def harmless(output: bytes) -> str:
    """Make a program's output safe to print on a terminal."""
    text = output.decode(errors="replace").replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text).strip()


class _Watcher(asyncio.SubprocessProtocol):
    """Keeps the end of a program's output, and notes its exit.

    Unlike `Process.wait`, this sees the exit even while a child still holds the output open.
    """

    def __init__(self) -> None:
        self.tail = b""
        self.exited = asyncio.Event()
        self.drained = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        self.tail = (self.tail + data)[-OUTPUT_BYTES:]

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.drained.set()

    def process_exited(self) -> None:
        self.exited.set()


class Program:
    """Runs a command as a player, for the length of an `async with` block.

    Leaving the block kills the program and all that it started in its process group.
    """

    def __init__(
        self, command: Sequence[str], url: str, room: str, env: Mapping[str, str] = {}
    ) -> None:
        self.command = list(command)
        self._settings = {"PATTERNHALL_URL": url, "PATTERNHALL_ROOM": room, **env}
        self._watcher = _Watcher()

    @property
    def status(self) -> int | None:
        """The exit status, negative for a signal, or None while it runs."""
        return self._transport.get_returncode()

    @property
    def output(self) -> str:
        """The end of its stdout and stderr, safe to print on a terminal."""
        return harmless(self._watcher.tail)

    async def wait(self) -> int:
        """The exit status, however long that takes."""
        await self._watcher.exited.wait()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._watcher.drained.wait(), 1)
        assert self.status is not None
        return self.status

    async def finish(self, seconds: float) -> None:
        """Wait for the program to exit, once the game is over.

        Raises ProgramFailed unless it exits with 0 in time.
        """
        try:
            status = await asyncio.wait_for(self.wait(), seconds)
        except TimeoutError:
            raise self.failure(f"was still running {seconds:g} s after its game") from None
        if status != 0:
            raise self.failure(f"exited with status {status}")

    def failure(self, what: str) -> ProgramFailed:
        said = f"; its last output:\n{self.output}" if self.output else ""
        return ProgramFailed(f"{shlex.join(self.command)} {what}{said}")

    async def __aenter__(self) -> Self:
        self._watchdog = Watchdog()
        try:
            self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: self._watcher,
                *self.command,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                env=os.environ | self._settings,
                process_group=self._watchdog.group,
            )
        except BaseException as problem:
            self._kill()
            if isinstance(problem, OSError):
                raise self.failure(f"could not be started: {problem.strerror}") from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._kill()
        try:
            if self.status is None:
                # It may have left the group.
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._transport.get_pid(), signal.SIGKILL)
            await self._watcher.exited.wait()
        finally:
            self._transport.close()

    def _kill(self) -> None:
        os.killpg(self._watchdog.group, signal.SIGKILL)
        self._watchdog.dismiss()
