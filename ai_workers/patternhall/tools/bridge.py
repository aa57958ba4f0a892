"""Plays a room by asking a program that reads updates and writes actions, one on each line."""

import asyncio
import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import msgspec

from patternhall.client import Action, Refused, Room
from patternhall.client.blocking import DECLINED
from patternhall.client.decode import AnyUpdate
from patternhall.client.errors import BotFailed
from patternhall.client.reconnect import log
from patternhall.tools.harness.bot_process import ProgramFailed
from patternhall.tools.harness.line_program import LineProgram


class Declined(BotFailed):
    """The program does not play this kind of game."""


@dataclass(frozen=True)
class Bridge:
    command: Sequence[str]
    patience: float
    """The seconds that an answer may take, beyond the game's own clock."""

    async def play(self, room: Room) -> AnyUpdate:
        """Start the program, and let it play a room to its end. Raises BotFailed."""
        try:
            with closing(LineProgram(self.command, shlex.join(self.command))) as program:
                return await _Conversation(program, self.patience).play(room)
        except ProgramFailed as problem:
            raise BotFailed(problem) from None


class _Conversation:
    """One game's lines.

    The program answers every line that has a prompt. So a prompt that has been answered already,
    or has lapsed, is taken out of its update.
    """

    def __init__(self, program: LineProgram, patience: float) -> None:
        self._program, self._patience = program, patience
        self._held: AnyUpdate | None = None
        """An update with a prompt, until it is known whether that needs an answer."""
        self._action: Action | None = None

    async def play(self, room: Room) -> AnyUpdate:
        program = self._program
        try:
            last = await room.play(self._choose, self._show)
        except Refused as refusal:
            if refusal.code not in ("illegal", "malformed"):
                raise
            played = msgspec.json.encode(self._action).decode()
            raise program.failure(f"played {played}, illegally: {refusal.message}") from None
        except ProgramFailed:
            if program.status == DECLINED and self._action is None:
                raise Declined(program.failure(f"does not play {room.update.mode}")) from None
            raise
        if program.thinking:
            log.warning("%s: %s", room.code, program.failure("had not answered by the game's end"))
        await asyncio.to_thread(program.finish)
        return last

    def _show(self, update: AnyUpdate) -> None:
        if self._held:
            self._program.tell(msgspec.structs.replace(self._held, prompt=None))
        self._held = update if update.prompt else None
        if not update.prompt:
            self._program.tell(update)

    def _choose(self, update: AnyUpdate) -> Action:
        program, self._held = self._program, None
        seconds = self._patience + (update.clock_ms or 0) / 1000
        try:
            self._action = program.action(program.ask(update, seconds))
        except TimeoutError:
            advice = "If it needs longer, raise --patience"
            raise program.failure(f"{program.silence(seconds)} ({advice}.)") from None
        return self._action
