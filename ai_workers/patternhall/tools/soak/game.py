"""Runs one game: seats the participants, waits for the end, fetches the record and checks it."""

import asyncio
import secrets
import time
import traceback
import urllib.request
from collections import defaultdict
from http.client import HTTPException
from random import Random
from urllib.error import HTTPError

from patternhall.client.blocking import DECLINED
from patternhall.tools.harness.bot_process import Program, ProgramFailed
from patternhall.tools.soak.checks.judge import judge
from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.findings import Played
from patternhall.tools.soak.participant import Participant
from patternhall.tools.soak.plans import Contender, Plan
from patternhall.tools.soak.transcript import Message, Transcript
from patternhall.tools.soak.violation import Halt, Violation
from patternhall.tools.verify import MAX_BYTES

FETCH_SECONDS = 10
RETRY_S = 0.3
_TRY_AGAIN = {429, 502, 503, 504}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Identities = defaultdict[int, Identity]
"""Players for one game at a time, by their place in it."""


class Game:
    def __init__(self, context: Context, plan: Plan, identities: Identities) -> None:
        self._context = context
        self._plan = plan
        self._played = Played(plan)
        self._rng = Random(f"game {context.settings.seed} {plan.number}")
        self._opened = asyncio.Event()
        self._over = asyncio.Event()
        self._watchdog = asyncio.timeout(context.settings.patience_s)
        levels: list[str | None] = [seat.level for seat in plan.seats if seat.kind == "bot"]
        levels += [None] * plan.spectator
        self._participants = [
            self._participant(n, level, identities[n]) for n, level in enumerate(levels)
        ]
        self._creator = self._participants[0]
        if plan.spare_seat:
            self._creator.start_with = len(plan.seats)

    async def play(self) -> Played:
        played = self._played
        try:
            async with self._watchdog:
                await self._follow()
                played.record_json = await self._fetch_record()
            played.contenders = self._contenders()
            judge(played, self._context.time_scale, self._context.lag)
        except* Halt as halts:
            played.violations += [h.violation for h in halts.exceptions if isinstance(h, Halt)][:1]
        except* ProgramFailed as failures:
            played.violations.append(Violation("player", str(failures.exceptions[0])))
        except* TimeoutError:
            played.violations.append(Violation("stuck", self._standstill()))
        except* Exception as surprises:
            # Most likely a frame of the wrong shape. Whatever it is, the other games go on.
            trace = "".join(traceback.format_exception(surprises.exceptions[0], limit=-2)[1:])
            played.violations.append(Violation("outcome", f"the soak could not follow:\n{trace}"))
        return played

    def _participant(self, number: int, level: str | None, identity: Identity) -> Participant:
        transcript = Transcript(f"bot {number + 1}" if level else "spectator")
        self._played.transcripts.append(transcript)
        rng = Random(self._rng.random())
        return Participant(self._context, transcript, identity, level, rng, self._progress)

    async def _follow(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._creator.follow(self._create()))
            await self._opened.wait()
            room = self._played.room
            for participant in self._participants[1:]:
                entry = {"type": "join" if participant.level else "watch", "room": room}
                tasks.create_task(participant.follow(entry))
            if self._context.settings.player:
                tasks.create_task(self._run_program(str(room)))

    def _create(self) -> Message:
        plan, facts = self._plan, self._plan.mode.facts
        seats = [f"ai:{seat.level}" if seat.kind == "ai" else "open" for seat in plan.seats]
        if self._creator.level:
            seats[[seat.kind for seat in plan.seats].index("bot")] = "me"
        return {
            "type": "create",
            "game": facts.game,
            "mode": facts.mode,
            "seats": seats + ["open"] * plan.spare_seat,
            "options": plan.options,
            "key": secrets.token_hex(8),
        }

    def _progress(self, update: Message) -> None:
        self._played.room = self._played.room or update["room"]
        self._opened.set()
        if update["status"] == "over":
            self._over.set()
        if not self._watchdog.expired():
            allowed_s = (update["clock_ms"] or 0) / 1000 + self._context.settings.patience_s
            self._watchdog.reschedule(time.monotonic() + allowed_s)

    async def _run_program(self, room: str) -> None:
        settings = self._context.settings
        async with Program(settings.player, self._context.target.url(self._rng), room) as program:
            try:
                # Its seat's game can end before the room's, so an early exit may be a proper one.
                if await program.wait() == DECLINED:
                    raise program.failure("does not play this mode: leave it out with --mix")
                await program.finish(1)
                await self._over.wait()
            except asyncio.CancelledError:
                if not self._watchdog.expired():
                    raise
                state = "did not exit" if program.status is None else "exited too early"
                self._played.violations.append(Violation("player", str(program.failure(state))))
                raise

    async def _fetch_record(self) -> bytes:
        while True:
            base = "http" + self._context.target.url(self._rng).removeprefix("ws").removesuffix(
                "/ws"
            )
            headers = {"Authorization": f"Bearer {self._creator.identity.token}"}
            request = urllib.request.Request(f"{base}/records/{self._played.room}", None, headers)
            try:
                return await asyncio.to_thread(_download, request)
            except HTTPError as refusal:
                refusal.close()
                if refusal.code not in _TRY_AGAIN:
                    status = f"{refusal.code} {refusal.reason}"
                    raise Halt(
                        "record", f"the game is over, but its record gets {status}"
                    ) from None
            except (OSError, HTTPException):
                pass
            await asyncio.sleep(RETRY_S)

    def _contenders(self) -> list[Contender]:
        ours = {v.identity.id: Contender("bot", v.level) for v in self._participants if v.level}
        return [
            Contender("ai", seat["level"])
            if seat["kind"] == "ai"
            else ours.get(seat["id"], Contender("program"))
            for seat in self._creator.latest["seats"]
        ]

    def _standstill(self) -> str:
        where = ", ".join(
            f"{v.transcript.name} is {v.latest['status']} at seq {v.latest['seq']}"
            if v.latest
            else f"{v.transcript.name} has had no update"
            for v in self._participants
        )
        return f"nothing moved for {self._context.settings.patience_s:g} s past the clock: {where}"


def _download(request: urllib.request.Request) -> bytes:
    with _DIRECT.open(request, timeout=FETCH_SECONDS) as reply:
        data: bytes = reply.read(MAX_BYTES + 1)
        # A bounded read does not complain when the server dies half-way.
        if reply.length and len(data) <= MAX_BYTES:
            raise ConnectionError("the record was cut short")
        return data
