"""Runs the user's program in one game, and tells its faults from the server's."""

import asyncio
import time
from random import Random

from patternhall.client.blocking import DECLINED
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.participant import Participant
from patternhall.tools.soak.violation import Violation

STARTS = 5
POLL_S = 0.1


class ProgramSeat:
    def __init__(self, context: Context, participants: list[Participant], rng: Random) -> None:
        self._context, self._participants, self._rng = context, participants, rng
        self._program: Program | None = None
        self._status: int | None = None

    async def run(self, room: str) -> None:
        """Runs the program in its seat.

        Raises ProgramFailed. One that an outage kept from its seat is started again.
        """
        context = self._context
        for starts_left in reversed(range(STARTS)):
            while context.lag.had_outage(time.monotonic(), time.monotonic()):
                await asyncio.sleep(POLL_S)
            began = time.monotonic()
            self._program = Program(context.settings.player, context.target.url(self._rng), room)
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
        if self._program is None or not answering:
            return None
        latest, seat = self._participants[0].latest, self._seat()
        if latest["status"] == "waiting" and seat is None:
            what = "never took its seat"
        elif latest["status"] == "over" and self._status is None:
            what = "did not exit after its game"
        elif latest["status"] == "playing" and latest["clock_ms"] is None:
            if seat is None or KITS[latest["game"]].turn(latest["view"]) != seat:
                return None
            what = f"left its prompt unanswered for {context.settings.patience_s:g} s"
        else:
            return None
        early = "" if self._status is None else "exited too early, and "
        return Violation("player", str(self._program.failure(early + what)))

    def _seat(self) -> int | None:
        ours = {participant.identity.id for participant in self._participants}
        for number, seat in enumerate(self._participants[0].latest["seats"]):
            if seat and seat["kind"] != "ai" and seat["id"] not in ours:
                return number
        return None
