"""An outside program's seat in an arena game.

A real server would choose its own deal and make everyone sit through its clocks. So the arena
speaks just enough of the protocol itself, on a port for each seat, over its own match.
"""

import asyncio
import contextlib
import secrets
from typing import Any

import msgspec
from websockets import ConnectionClosed, ServerConnection, broadcast, serve

from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import Event, Illegal
from patternhall.offline.header import Header
from patternhall.protocol import replies, requests
from patternhall.protocol.codec import decode_request, encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Player
from patternhall.tools.arena.programs import Launch
from patternhall.tools.arena.referee import PATIENCE_SECONDS, Overrun, clock_seconds, forfeit
from patternhall.tools.harness.bot_process import Program
from patternhall.tools.harness.proxy import QUIET, address, choose_subprotocol

_LINES = "if it reads lines, put `patternhall bridge --` before it"


class BotSeat:
    """Plays a seat by asking an outside program.

    Its socket is served while the game waits for any seat that shares `loop`.
    """

    def __init__(
        self,
        header: Header,
        seat: int,
        launch: Launch,
        move_ms: int | None,
        loop: asyncio.Runner,
    ) -> None:
        self._header, self._match, self._seat = header, header.start, seat
        self._launch, self._move_ms, self._loop = launch, move_ms, loop
        self._tokens: dict[ServerConnection, str] = {}
        self._owner: str | None = None
        """The token that joined first. Nobody else may see or play the seat."""
        self._started = False
        self._followers: set[ServerConnection] = set()
        self._joined: asyncio.Future[None] = loop.get_loop().create_future()
        self._move: asyncio.Future[Move | None] = loop.get_loop().create_future()
        self._resigned = False
        self._running = contextlib.AsyncExitStack()

    def begin(self) -> None:
        self._loop.run(self._begin())

    def show(self, match: Match, events: tuple[Event, ...]) -> None:
        self._match = match
        broadcast(self._followers, self._update(events))

    def move(self, match: Match) -> Move | None:
        if not self._resigned and not self._moves_in_time(match):
            return None
        if self._resigned:
            return forfeit(match, [self._seat], "resigned")
        move, self._move = self._move.result(), self._loop.get_loop().create_future()
        return move

    def finish(self) -> None:
        self._loop.run(self._program.finish(PATIENCE_SECONDS))

    def close(self) -> str:
        self._loop.run(self._running.aclose())
        return self._program.output if self._started else ""

    async def _begin(self) -> None:
        listening = serve(
            self._attend,
            "127.0.0.1",
            0,
            select_subprotocol=choose_subprotocol,
            compression=None,
            ping_interval=None,
            logger=QUIET,
        )
        listener = await self._running.enter_async_context(listening)
        command, settings = self._launch
        self._program = Program(command, address(listener), self._header.room, settings)
        self._started = True
        await self._running.enter_async_context(self._program)
        if not await self._comes(self._joined, PATIENCE_SECONDS):
            raise self._program.failure(f"did not join within {PATIENCE_SECONDS} s")

    def _moves_in_time(self, match: Match) -> bool:
        clock = clock_seconds(match)
        limit = self._move_ms / 1000 if self._move_ms else None
        seconds = min((s for s in (clock, limit) if s is not None), default=PATIENCE_SECONDS)
        if self._loop.run(self._comes(self._move, seconds)):
            return True
        if seconds == limit:
            raise Overrun(f"made no move within {self._move_ms} ms")
        if clock is None:
            raise self._program.failure(f"made no move within {PATIENCE_SECONDS} s")
        return False

    async def _comes(self, future: asyncio.Future[Any], seconds: float) -> bool:
        exited = asyncio.create_task(self._program.wait())
        await asyncio.wait([future, exited], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        exited.cancel()
        if not future.done() and self._program.status is not None:
            when = "in its game" if self._joined.done() else f"before it joined ({_LINES})"
            raise self._program.failure(f"exited with status {self._program.status} {when}")
        return future.done()

    async def _attend(self, socket: ServerConnection) -> None:
        # `broadcast` never waits, so a reply and its update stay in order with the game's moves.
        with contextlib.suppress(ConnectionClosed):
            while True:
                for frame in self._answers(socket, await socket.recv(decode=False)):
                    broadcast([socket], frame)
        self._followers.discard(socket)
        self._tokens.pop(socket, None)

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
        token = self._tokens.setdefault(socket, secrets.token_urlsafe())
        match request:
            case requests.Hello():
                card = self._header.seats[self._seat]
                me = Player(card.id, card.name, bot=True)
                self._tokens[socket] = request.token or token
                return replies.Welcome(me, self._tokens[socket], [])
            case requests.RoomRequest() if request.room.upper() != self._header.room:
                raise Refusal("no_room", "join the room that PATTERNHALL_ROOM names")
            case requests.RoomRequest() if self._owner not in (None, token):
                raise Refusal("room_full", "the seat is taken: give your token in each `hello`")
            case requests.Join() | requests.Watch():
                self._owner = token
                self._followers.add(socket)
                if not self._joined.done():
                    self._joined.set_result(None)
                return replies.Joined(self._header.room, self._seat)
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

    def _update(self, events: tuple[Event, ...]) -> bytes:
        fields = self._header.plain_update(self._match, self._seat, events, self._match.at_ms)
        return encode(msgspec.convert(fields, Update))
