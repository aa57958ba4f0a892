"""Runs the user's program in one game, and tells its faults from the server's."""

import asyncio
import time
from random import Random

from patternhall.client.blocking import DECLINED
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.harness.bot_process import Program, ProgramFailed
from patternhall.tools.harness.proxy import address, serve_proxy
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.participant import Participant
from patternhall.tools.soak.program_tap import ProgramTap
from patternhall.tools.soak.violation import Violation

STARTS = 5
NEWS_S = 2
"""For the last of what a program did to reach the soak's own viewers."""
POLL_S = 0.1


def blame(failure: ProgramFailed) -> Violation:
    """Makes a program's failure a violation, with its last line, the likely cause, in the first."""
    what, _, output = str(failure).partition("; its last output:\n")
    *before, cause = output.splitlines() or [""]
    detail = f"{what}: {cause}" if cause else what
    return Violation("player", f"{detail}\n{output}" if before else detail)


class ProgramSeat:
    def __init__(self, context: Context, participants: list[Participant], rng: Random) -> None:
        self._context, self._participants, self._rng = context, participants, rng
        self._program: Program | None = None
        self._status: int | None = None
        self.tap = ProgramTap(context.dialer)

    async def run(self, room: str) -> None:
        """Runs the program in its seat.

        Raises ProgramFailed. One that an outage kept from its seat is started again.
        """
        async with serve_proxy(self._context.target.url(self._rng), self.tap) as proxy:
            await self._run(address(proxy), room)
        await self._notice_early_exit()

    async def _notice_early_exit(self) -> None:
        """Waits for the game's end, or raises ProgramFailed if it waits for a program that left."""
        lag, exited_at = self._context.lag, time.monotonic()
        while self._program and self._participants[0].latest["status"] != "over":
            informed = lag.heard_at > exited_at + NEWS_S + lag.worst(exited_at, time.monotonic())
            if informed and (fault := self._holds_up_the_game()):
                raise self._program.failure(f"exited too early, and {fault}")
            await asyncio.sleep(POLL_S)

    async def _run(self, url: str, room: str) -> None:
        context = self._context
        for starts_left in reversed(range(STARTS)):
            while context.lag.had_outage(time.monotonic(), time.monotonic()):
                await asyncio.sleep(POLL_S)
            began = time.monotonic()
            self._program = Program(context.settings.player, url, room)
            async with self._program as program:
                # Its seat's game can end before the room's, so an early exit may be a proper one.
                status = await program.wait()
                if status == DECLINED:
                    raise program.failure("does not play this mode: leave it out with --mix")
                disturbed = context.lag.had_outage(began, time.monotonic())
                if not (status and disturbed and starts_left and self._seat() is None):
                    self._status = status
                    return await program.finish(1)
        return None

    def to_blame(self) -> Violation | None:
        """Blames the program for a game that stands still, if the game is waiting for it."""
        context = self._context
        answering = time.monotonic() - context.lag.heard_at < context.settings.patience_s / 2
        if self._program is None or not answering or not (fault := self._holds_up_the_game()):
            return None
        return blame(self._program.failure(f"{fault}, after {context.settings.patience_s:g} s"))

    def _holds_up_the_game(self) -> str | None:
        latest, seat = self._participants[0].latest, self._seat()
        if latest["status"] == "waiting" and seat is None:
            return "never took its seat"
        if latest["status"] == "over" and self._status is None:
            return "did not exit after its game"
        if latest["status"] == "playing" and latest["clock_ms"] is None:
            on_turn = seat is not None and KITS[latest["game"]].turn(latest["view"]) == seat
            return "left its prompt unanswered" if on_turn else None
        return None

    def _seat(self) -> int | None:
        ours = {participant.identity.id for participant in self._participants}
        for number, seat in enumerate(self._participants[0].latest["seats"]):
            if seat and seat["kind"] != "ai" and seat["id"] not in ours:
                return number
        return None
