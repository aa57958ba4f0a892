"""A bot or a spectator that follows one room to its end, with faults injected in its sockets."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from random import Random

from patternhall.tools.games.catalogue import KITS
from patternhall.tools.soak.bot import decide
from patternhall.tools.soak.connection import (
    Dropped,
    Identity,
    RawConnection,
    refusal,
    retry_seconds,
)
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.retry import through_outages
from patternhall.tools.soak.transcript import Message, Transcript

SOCKET_FAULTS = {"drop": 0.006, "orphan": 0.002, "stall": 0.004, "resend": 0.05, "delay": 0.02}
"""The chance of each: of the first three at an update, and of the others at an action."""
LONGEST_HARM_S = 1.0
HINT_CHANCE = 0.3


@dataclass
class Participant:
    context: Context
    transcript: Transcript
    identity: Identity
    level: str | None
    """The bot's, or None for a spectator."""
    rng: Random
    """For the faults. What it plays follows from the seed and the prompt alone."""
    on_progress: Callable[[Message], None]
    start_with: int | None = None
    """As the creator: `start` once this many are seated."""
    wants_hint: bool = False
    """It will ask for one, and play it."""

    def __post_init__(self) -> None:
        self.latest: Message = {}
        self.entered = asyncio.Event()
        """Set by its first update."""
        self._entry: Message = {}
        self._in_room: RawConnection | None = None
        self._due: float | None = None
        self._intended: list[Message] = []
        self._unanswered: list[Message] = []
        self._last_act: Message | None = None
        self._prompt: Message | None = None

    async def follow(self, entry: Message) -> None:
        """Enter by this `create`, `join` or `watch`, and return when the game is over."""
        self._entry = entry
        with ExitStack() as sockets:
            await through_outages(lambda: self._connect_and_play(sockets))

    async def try_to_resign(self) -> None:
        """Resign on the socket that it has, since a server at its limit would give it no other."""
        if self.level and self._in_room and self.latest.get("status") == "playing":
            with suppress(Dropped):
                await self._in_room.send({"type": "resign", "room": self.latest["room"]})

    async def _connect_and_play(self, sockets: ExitStack) -> None:
        connection = await self.context.dialer.open(self.transcript, self.rng)
        sockets.callback(connection.abort)
        try:
            await self._play_on(connection)
        finally:
            self._in_room = None
        await connection.close()

    async def _play_on(self, connection: RawConnection) -> None:
        connection.on_acknowledged = self.context.acknowledged
        await connection.hello(self.identity)
        room = (await connection.ask(self._entry))["room"]
        self._in_room = connection
        self._entry = {"type": "join" if self.level else "watch", "room": room}
        if not self._unanswered and self._due is None:
            # If an acknowledged action was lost, its prompt is open again. Play on to the record.
            self._prompt = None
        # As the protocol tells a client to: whatever had no answer is simply sent again.
        for request in self._unanswered:
            await connection.send(request)
        while self.latest.get("status") != "over" or connection.awaited:
            try:
                async with asyncio.timeout_at(self._due):
                    message = await connection.receive()
            except TimeoutError:
                await self._act(connection)
                continue
            # A tournament's next game arrives unasked.
            if message["type"] == "update" and message["room"] == room:
                self._see(message)
                await self._inject_socket_faults(connection)
            elif "request" in message:
                self._answered(message["request"], message)

    def _see(self, update: Message) -> None:
        before, self.latest = self.latest, update
        self.entered.set()
        self.context.findings.timeline.now().updates += 1
        if any(update[field] != before.get(field) for field in ("seq", "status", "prompt")):
            self.on_progress(update)
        if update["status"] == "waiting":
            if sum(seat is not None for seat in update["seats"]) == self.start_with:
                self._intend(0, [{"type": "start", "room": update["room"]}])
        elif update["prompt"] != self._prompt:
            self._prompt, self._due = update["prompt"], None
            self._decide()

    def _decide(self) -> None:
        update = self.latest
        if not (self._prompt and self.level):
            return
        game = f"{self.context.settings.seed} {self.transcript.game}"
        rng = Random(f"move {game} {update['seat']} {self._prompt['number']}")
        if self.wants_hint and rng.random() < HINT_CHANCE:
            self.wants_hint = False
            self._intend(0, [{"type": "hint", "room": update["room"]}])
            return
        after_s, requests = decide(update, self.level, self.context.time_scale, rng)
        if requests and self._injects("delay"):
            # About as long as the clock, so that some actions race the deadline.
            clock_s = (update["clock_ms"] or 1000) / 1000
            after_s = min(clock_s, LONGEST_HARM_S) * self.rng.uniform(0.8, 1.2)
        self._intend(after_s, requests)

    def _intend(self, after_s: float, requests: list[Message]) -> None:
        self._due, self._intended = time.monotonic() + after_s, requests

    async def _act(self, connection: RawConnection) -> None:
        requests, self._due = self._intended, None
        self._unanswered = list(requests)
        if requests and requests[-1]["type"] == "act":
            earlier, self._last_act = self._last_act, requests[-1]
            if self._injects("resend"):
                requests = [*requests, self.rng.choice([requests[-1], earlier or requests[-1]])]
        for request in requests:
            await connection.send(request)
        if requests and self._injects("drop"):
            self._drop(connection)

    def _answered(self, request: Message, reply: Message) -> None:
        if request["type"] == "hint":
            self._hinted(request, reply)
            return
        if reply["type"] == "error":
            if (wait_s := retry_seconds(reply)) is not None:
                if request in self._unanswered and self._due is None:
                    self._intend(wait_s, self._unanswered)
                return
            # A `start` or `resign` may have been overtaken, by its own first sending too.
            may_be_illegal = (
                request["type"] != "act" or request["action"] == KITS[self.latest["game"]].illegal
            )
            if reply["code"] != "stale" and not (reply["code"] == "illegal" and may_be_illegal):
                raise refusal(request, reply)
        self._unanswered = [other for other in self._unanswered if other != request]

    def _hinted(self, request: Message, reply: Message) -> None:
        if reply.get("code") not in (None, "stale", "illegal", "limit", "unavailable"):
            raise refusal(request, reply)
        if request not in self._unanswered:
            return  # Its prompt has lapsed, and the next has been answered.
        self._unanswered = []
        if reply["type"] == "ok" and self._prompt and reply["prompt"] == self._prompt["number"]:
            hinted = {field: reply[field] for field in ("prompt", "action")}
            self._intend(0, [{"type": "act", "room": request["room"], **hinted}])
        else:
            self._decide()

    async def _inject_socket_faults(self, connection: RawConnection) -> None:
        if self._injects("drop"):
            self._drop(connection)
        if self._injects("orphan"):
            # The socket stays open and unread until the game ends, as after a change of network.
            self.transcript.note("orphaned")
            connection.stop_reading()
            raise Dropped
        if self._injects("stall"):
            await connection.stall(self.rng.uniform(0.1, LONGEST_HARM_S))

    def _drop(self, connection: RawConnection) -> None:
        self.transcript.note("dropped")
        connection.abort()
        raise Dropped

    def _injects(self, fault: str) -> bool:
        happens = fault in self.context.settings.faults and self.rng.random() < SOCKET_FAULTS[fault]
        if happens:
            self.context.findings.faults[fault] += 1
        return happens
