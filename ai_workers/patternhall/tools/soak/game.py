"""Runs one game: opens it, seats the participants, waits for the end, and has it judged."""

import asyncio
import time
import traceback
from collections import defaultdict
from contextlib import suppress
from random import Random
from typing import cast

import msgspec

from patternhall.tools.harness.bot_process import ProgramFailed
from patternhall.tools.replay import Replay
from patternhall.tools.soak.checks import conduct
from patternhall.tools.soak.checks.judge import judge
from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.findings import Played
from patternhall.tools.soak.openings.catalogue import opening_for
from patternhall.tools.soak.openings.opening import create_request
from patternhall.tools.soak.participant import Participant
from patternhall.tools.soak.plans import Contender, Plan
from patternhall.tools.soak.program_seat import ProgramSeat, blame
from patternhall.tools.soak.records import fetch_record
from patternhall.tools.soak.side_requests import SideRequests
from patternhall.tools.soak.transcript import Message, Transcript
from patternhall.tools.soak.violation import Halt, Violation
from patternhall.tools.verify import BadRecord, read_record

BYSTANDERS = 3
RESIGN_S = 0.5
"""For the bots' own resignations to end a game, before new sockets are opened to end it."""
SALVAGE_S = 10
"""To end a game that a violation has cut short, and fetch its record."""

Identities = defaultdict[int, Identity]
"""Players for one game at a time, by their place in it. Bystanders count back from -1."""


class Game:
    def __init__(self, context: Context, plan: Plan, identities: Identities) -> None:
        self._context = context
        self._plan = plan
        self._played = Played(plan)
        self._rng = Random(f"game {context.settings.seed} {plan.number}")
        self._begun = asyncio.Event()
        self._watchdog = asyncio.timeout(context.settings.patience_s)
        self._in_side_requests = False
        levels: list[str | None] = [seat.level for seat in plan.seats if seat.kind == "bot"]
        players = [identities[n] for n in range(len(levels))]
        levels += [None] * plan.spectator
        self._participants = [
            self._participant(n, level, identities[n]) for n, level in enumerate(levels)
        ]
        self._creator = self._participants[0]
        self._creator.wants_hint = plan.feature == "hint"
        if plan.spare_seat:
            self._creator.start_with = len(plan.seats)
        self._program = ProgramSeat(context, self._participants, Random())
        self._side_requests = SideRequests(context.dialer, plan.number, Random())
        bystanders = [identities[-1 - n] for n in range(BYSTANDERS)]
        self._opening = opening_for(plan, context.settings)(
            context, plan, self._side_requests, self._rng, players, bystanders
        )

    async def play(self) -> Played:
        played = self._played
        try:
            async with self._watchdog:
                await self._open()
                await self._follow()
                await self._fetch_and_judge()
                await self._close()
        except* Halt as halts:
            played.violations += [h.violation for h in halts.exceptions if isinstance(h, Halt)][:1]
        except* ProgramFailed as failures:
            played.violations.append(blame(cast(ProgramFailed, failures.exceptions[0])))
        except* TimeoutError:
            played.violations.append(self._program.to_blame() or self._standstill())
        except* Exception as surprises:
            # Most likely a frame of the wrong shape. Whatever it is, the other games go on.
            *trace, cause = traceback.format_exception(surprises.exceptions[0], limit=-2)[1:]
            played.violations.append(
                Violation("outcome", f"the soak could not follow: {cause}{''.join(trace)}")
            )
        finally:
            self._side_requests.hang_up()
        if played.room and played.record_json is None:
            await self._salvage()
        played.side_requests = [
            *self._side_requests.transcripts.values(),
            self._program.tap.transcript,
        ]
        await self._opening.clean_up()
        return played

    def _participant(self, number: int, level: str | None, identity: Identity) -> Participant:
        transcript = Transcript(f"bot {number + 1}" if level else "spectator", self._plan.number)
        self._played.transcripts.append(transcript)
        rng = Random(self._rng.random())
        return Participant(self._context, transcript, identity, level, rng, self._progress)

    async def _open(self) -> None:
        self._in_side_requests = True
        self._played.room = await self._opening.open()
        self._in_side_requests = False
        self._side_requests.hang_up()
        for participant, player in zip(self._participants, self._opening.players, strict=False):
            participant.identity = player
        self._allow(0)

    async def _follow(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            closer, following = tasks.create_task(self._end_with_the_run()), []
            # One after another, so that the seats fall the same way every time.
            for participant in self._participants:
                following.append(tasks.create_task(participant.follow(self._entry(participant))))
                await participant.entered.wait()
            if self._context.settings.player:
                following.append(tasks.create_task(self._program.run(str(self._played.room))))
            await asyncio.wait(following)
            closer.cancel()

    def _entry(self, participant: Participant) -> Message:
        if self._played.room is None:
            return create_request(self._plan)
        return {"type": "join" if participant.level else "watch", "room": self._played.room}

    async def _end_with_the_run(self) -> None:
        await self._context.closing.wait()
        await self._begun.wait()
        if self._creator.latest["status"] == "playing":
            self._played.cut_short = True
            for participant in self._participants:
                await participant.try_to_resign()
            await asyncio.sleep(RESIGN_S)
            await self._resign()

    async def _resign(self) -> None:
        """Ends the game, by the word of everyone who can. A program that has failed goes first."""
        request = {"type": "resign", "room": self._played.room}
        players = [each.identity for each in self._participants] + [self._program.tap.identity]
        if any(violation.check == "player" for violation in self._played.violations):
            players.reverse()
        for player in players:
            if player.token:
                await self._side_requests.ask(player, request, ("illegal", "not_seated"))
                self._side_requests.hang_up(player)

    async def _salvage(self) -> None:
        """Ends a game that a violation has cut short, so that it has a record, and counts."""
        played = self._played
        with suppress(Halt, TimeoutError, BadRecord):
            try:
                async with asyncio.timeout(SALVAGE_S):
                    await self._resign()
                    played.record = record = read_record(await self._fetch())
            finally:
                self._side_requests.hang_up()
            played.contenders = self._contenders(msgspec.to_builtins(record.seats))
            played.conduct = conduct.by_seat(Replay(record))
            for seat in played.conduct:
                del seat.forfeits["resigned"]  # The soak did that in their name.

    async def _fetch(self) -> bytes:
        played, token = self._played, self._creator.identity.token
        played.record_json = await fetch_record(
            self._context.dialer, str(played.room), token, Random()
        )
        return played.record_json

    async def _fetch_and_judge(self) -> None:
        await self._fetch()
        self._played.contenders = self._contenders(self._creator.latest["seats"])
        judge(self._played, self._context.time_scale, self._context.lag)

    async def _close(self) -> None:
        self._allow(0)
        self._in_side_requests = True
        self._side_requests.hang_up()
        await self._opening.close(self._creator.latest)

    def _progress(self, update: Message) -> None:
        self._played.room = self._played.room or update["room"]
        if update["status"] != "waiting":
            self._begun.set()
        self._allow((update["clock_ms"] or 0) / 1000)

    def _allow(self, clock_s: float) -> None:
        if not self._watchdog.expired():
            self._watchdog.reschedule(
                time.monotonic() + clock_s + self._context.settings.patience_s
            )

    def _contenders(self, seats: list[Message]) -> list[Contender]:
        ours = {v.identity.id: Contender("bot", v.level) for v in self._participants if v.level}
        return [
            Contender("ai", seat["level"])
            if seat["kind"] == "ai"
            else ours.get(seat["id"], Contender("program"))
            for seat in seats
        ]

    def _standstill(self) -> Violation:
        patience = f"{self._context.settings.patience_s:g} s"
        if self._in_side_requests:
            detail = f"waited {patience} for {self._side_requests.awaited}"
            return Violation(self._plan.feature or "stuck", detail)
        where = ", ".join(
            f"{v.transcript.name} is {v.latest['status']} at seq {v.latest['seq']}"
            if v.latest
            else f"{v.transcript.name} has had no update"
            for v in self._participants
        )
        return Violation("stuck", f"nothing moved for {patience} past the clock: {where}")
