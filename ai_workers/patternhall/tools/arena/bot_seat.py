"""An outside program's seat in an arena game.

A real server would choose its own deal and make everyone sit through its clocks. So the arena
speaks just enough of the protocol itself, on a port for each seat, over its own match.
"""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Any

import msgspec
from websockets import ConnectionClosed, ServerConnection, broadcast, serve

from patternhall.engine.match import STARTED, Match, Move, seen_by
from patternhall.engine.mode import Event, Illegal
from patternhall.protocol import replies, requests
from patternhall.protocol.codec import decode_request, encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Player, Prompt, Result, Seat
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.proxy import QUIET, address, choose_subprotocol

ROOM = "ARENA000"
PATIENCE_SECONDS = 60
"""To join, to move where there is no clock, and to exit."""


class BotSeat:
    def __init__(self, match: Match, seat: int, seats: list[Seat | None], deal_hash: str) -> None:
        self._match = match
        self._seat = seat
        self._seats = seats
        self._deal_hash = deal_hash
        self._token = secrets.token_urlsafe()
        self._followers: set[ServerConnection] = set()
        self._joined: asyncio.Future[None] = asyncio.Future()
        self._move: asyncio.Future[Move | None] = asyncio.Future()
        self._resigned = False

    @contextlib.asynccontextmanager
    async def running(self, command: Sequence[str]) -> AsyncIterator[None]:
        """Enters once the program has joined. Raises ProgramFailed."""
        async with (
            serve(
                self._attend,
                "127.0.0.1",
                0,
                select_subprotocol=choose_subprotocol,
                compression=None,
                ping_interval=None,
                logger=QUIET,
            ) as listener,
            Program(command, address(listener), ROOM) as self._program,
        ):
            if not await self._comes(self._joined, PATIENCE_SECONDS):
                raise self._program.failure(f"did not join within {PATIENCE_SECONDS} s")
            yield
            await self._program.finish(PATIENCE_SECONDS)

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        self._match = match
        broadcast(self._followers, self._update(events))

    async def move(self) -> Move | None:
        """None if the clock runs out first. Thinking takes no game time, so runs can repeat."""
        clock_ms, at_ms = self._clock_ms(), self._match.at_ms
        seconds = PATIENCE_SECONDS if clock_ms is None else clock_ms / 1000
        if self._resigned or await self._comes(self._move, seconds):
            if self._resigned:
                seats = [self._seat]
                return {"type": "forfeit", "at_ms": at_ms, "seats": seats, "reason": "resigned"}
            move, self._move = self._move.result(), asyncio.Future()
            return move
        if clock_ms is None:
            raise self._program.failure(f"made no move within {PATIENCE_SECONDS} s")
        return None

    async def _comes(self, future: asyncio.Future[Any], seconds: float) -> bool:
        exited = asyncio.create_task(self._program.wait())
        await asyncio.wait([future, exited], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        exited.cancel()
        if not future.done() and self._program.status is not None:
            raise self._program.failure(f"exited with status {self._program.status} in its game")
        return future.done()

    async def _attend(self, socket: ServerConnection) -> None:
        # `broadcast` never waits, so a reply and its update stay in order with the game's moves.
        with contextlib.suppress(ConnectionClosed):
            while True:
                for frame in self._answers(socket, await socket.recv(decode=False)):
                    broadcast([socket], frame)
        self._followers.discard(socket)

    def _answers(self, socket: ServerConnection, frame: bytes) -> list[bytes]:
        try:
            request = decode_request(frame)
        except Refusal as refusal:
            return [encode(refusal.error)]
        try:
            ok = self._serve(socket, request)
        except Refusal as refusal:
            return [encode(refusal.answering(request.id))]
        frames = [] if request.id is None else [encode(msgspec.structs.replace(ok, id=request.id))]
        if isinstance(ok, replies.Joined):
            frames.append(self._update((STARTED,) if self._match.seq == 1 else ()))
        return frames

    def _serve(self, socket: ServerConnection, request: requests.Request) -> replies.Ok:
        match request:
            case requests.Hello():
                me = Player(f"guest{self._seat}", "Guest", bot=True)
                return replies.Welcome(me, request.token or self._token, [])
            case requests.RoomRequest() if request.room.upper() != ROOM:
                raise Refusal("no_room", "join the room that PATTERNHALL_ROOM names")
            case requests.Join() | requests.Watch():
                self._followers.add(socket)
                if not self._joined.done():
                    self._joined.set_result(None)
                return replies.Joined(ROOM, self._seat)
            case requests.Leave():
                self._followers.discard(socket)
            case requests.Act():
                self._act(request)
            case requests.Resign():
                self._resigned = True
                if not self._move.done():
                    self._move.set_result(None)
            case requests.Ping():
                pass
            case _:
                raise Refusal("forbidden", "the arena serves only this one game")
        return replies.Ok()

    def _act(self, request: requests.Act) -> None:
        match, seat = self._match, self._seat
        if request.prompt != match.numbers[seat] or not match.prompt(seat) or self._move.done():
            applied = 0 < request.prompt == match.acted[seat]
            raise Refusal("stale", "that prompt is not open", applied=applied)
        action = msgspec.to_builtins(request.action)
        move: Move = {"type": "act", "at_ms": match.at_ms, "seat": seat, "action": action}
        try:
            self._match, _ = match.fold(move)
        except Illegal as problem:
            raise Refusal("illegal", str(problem)) from None
        self._move.set_result(move)

    def _clock_ms(self) -> int | None:
        deadline = self._match.deadline
        return None if deadline is None else deadline - self._match.at_ms

    def _update(self, events: tuple[Event, ...]) -> bytes:
        match, seat = self._match, self._seat
        actions = match.prompt(seat)
        update = Update(
            room=ROOM,
            game=match.mode.facts.game,
            mode=match.mode.facts.mode,
            options=dict(match.mode.options({}, False)),
            seq=match.seq,
            status="over" if match.result else "playing",
            seat=seat,
            seats=self._seats,
            view=match.view(seat, match.at_ms),
            events=seen_by(events, seat),
            clock_ms=self._clock_ms(),
            prompt=Prompt(match.numbers[seat], actions) if actions else None,
            result=Result(**match.result) if match.result else None,
            deal_hash=self._deal_hash,
        )
        return encode(update)
