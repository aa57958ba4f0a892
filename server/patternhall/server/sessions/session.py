"""One client's connection, without its socket: who it is, its rate, and where each request goes."""

from collections.abc import Awaitable, Callable, Container, Mapping
from functools import partial
from typing import Any, Protocol

import msgspec
from twisted.internet.defer import Deferred

from patternhall.protocol import requests as ask
from patternhall.protocol.codec import decode_request, encode
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.replies import Close, Ok
from patternhall.protocol.values import Player
from patternhall.server.base.clock import Timer
from patternhall.server.base.ids import tidy
from patternhall.server.base.limits import over_limit
from patternhall.server.context import Context
from patternhall.server.rooms.calls import Call
from patternhall.server.store.interface import T, Work

MAX_GRACE = 0.5
BURST_SECONDS = 5.0
FLOOD_SECONDS = 20.0
"""A client that runs this far ahead of its rate is not heeding `limit` errors."""
NOBODY = Player("", "", False)


class Socket(Protocol):
    def send(self, message: bytes, /) -> None: ...

    def close(self, code: Close, reason: str) -> None:
        """Send what is queued, then close. Never calls back."""


Reply = Callable[[Ok], None]
Handler = Callable[["Session", Any, Reply], Awaitable[None]]
"""Serves one type of request. It calls `reply`, or raises Refusal."""


class Dispatcher(Protocol):
    """What a session needs of the rest of the server."""

    @property
    def handlers(self) -> Mapping[type[ask.Request], Handler]:
        """Any other request is for a room."""

    @property
    def unordered(self) -> Container[type[ask.Request]]: ...

    @property
    def submit(self) -> Callable[[Call], None]: ...

    def is_listed(self, code: str) -> bool:
        """Whether a room's code is public knowledge."""

    def greeted(self, session: "Session") -> None: ...

    def closed(self, session: "Session") -> None: ...


class Session:
    """A `Viewer`. Its adapter calls `receive`, `other_frame`, `round_trip` and at last `lost`."""

    __slots__ = (
        "__weakref__",
        "_backlog",
        "_dispatch",
        "_frame_cost",
        "_heard_until",
        "_hello_timer",
        "_paid_until",
        "_put_off",
        "_serving",
        "_socket",
        "address",
        "context",
        "following",
        "gone",
        "grace",
        "next_token",
        "own_rooms",
        "player",
        "send",
        "token_hash",
    )

    def __init__(
        self, context: Context, dispatch: Dispatcher, socket: Socket, address: str
    ) -> None:
        self.context, self._dispatch = context, dispatch
        self.address, self._socket = address, socket
        self.send = socket.send
        self.player = NOBODY
        self.token_hash = ""
        self.next_token: str | None = None
        """From a `replace_token` whose commit may or may not have landed."""
        self.grace = 0.0
        self.gone = False
        self.following: dict[str, bool] = {}
        """The rooms that send it updates, and whether each is unfinished."""
        self.own_rooms: tuple[str, ...] = ()
        self._frame_cost = 1 / context.settings.messages_per_second
        self._paid_until = self._heard_until = context.clock.now()
        self._backlog: list[tuple[ask.Request, float]] = []
        self._serving = False
        self._put_off = False
        """Whether its last error was `unavailable`."""
        self._hello_timer: Timer | None = context.clock.call_at(
            context.clock.now() + context.settings.hello_seconds, self._no_hello
        )

    def receive(self, frame: bytes) -> None:
        if self.gone:
            return None
        now = self.context.clock.now()
        wait = self._pay(now)
        try:
            request = decode_request(frame)
        except Refusal as refusal:
            return self.refuse(refusal.error.id, refusal)
        settings = self.context.settings
        if wait:
            self.refuse(request.id, over_limit(settings, "messages_per_second", wait=wait))
        elif self.player is not NOBODY and type(request) not in self._dispatch.handlers:
            self._to_room(request, now)
        elif len(self._backlog) >= settings.pending_requests:
            self.refuse(request.id, over_limit(settings, "pending_requests", wait=1))
        else:
            self._backlog.append((request, now))
            if not self._serving:
                self.context.spawn(self._serve_backlog())
        return None

    def other_frame(self) -> None:
        """A ping, a pong or a fragment costs as much as a request."""
        self._pay(self.context.clock.now())

    def round_trip(self, seconds: float) -> None:
        measured = min(seconds, MAX_GRACE)
        self.grace = max(measured, (self.grace + measured) / 2)

    def greeted(self, player: Player, token_hash: str, own_rooms: list[str]) -> None:
        self._stop_hello_timer()
        self.player, self.token_hash, self.own_rooms = player, token_hash, tuple(own_rooms)
        self._dispatch.greeted(self)

    def reply(self, request: ask.Request, ok: Ok) -> None:
        if request.id is not None:
            self.send(encode(msgspec.structs.replace(ok, id=request.id)))

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        error = refusal.answering(request_id)
        self.context.metrics.refused(error)
        self._put_off = error.code == "unavailable"
        if error.code == "no_room":
            self.context.rates.wrong_codes.charge(self.address)
        self.send(encode(error))

    def follow(self, code: str, live: bool) -> None:
        self.following[code] = live

    def unfollow(self, code: str) -> None:
        self.following.pop(code, None)

    def query(self, work: Work[T]) -> Deferred[T]:
        """Read the store, at the player's cost."""
        self.context.rates.queries.spend(self.player.id)
        return self.context.store.read(work)

    def check_code(self, code: str) -> None:
        """Refuse one who has guessed too often, right or wrong: else it would tell them which."""
        if not (code in self.following or code in self.own_rooms or self._dispatch.is_listed(code)):
            self.context.rates.wrong_codes.check(self.address)

    def close(self, code: Close, reason: str) -> None:
        self._socket.close(code, reason)
        self.lost()

    def lost(self) -> None:
        if self.gone:
            return
        self.gone = True
        self._stop_hello_timer()
        self._dispatch.closed(self)

    def _pay(self, now: float) -> float:
        """Charge one frame. Gives the seconds until the next is welcome, or 0 if this one is."""
        self._heard_until = max(self._heard_until, now) + self._frame_cost
        if self._heard_until > now + FLOOD_SECONDS:
            self.context.metrics.limit_hits["messages_per_second"].inc()
            self.close(Close.POLICY, "over the limit messages_per_second: slow down")
        # A refused frame is free here, so that a client which waits as told always gets through.
        paid_until = max(self._paid_until, now) + self._frame_cost
        if paid_until > now + BURST_SECONDS:
            return paid_until - now - BURST_SECONDS + self._frame_cost
        self._paid_until = paid_until
        return 0.0

    def _to_room(self, request: ask.Request, arrived: float) -> None:
        assert isinstance(request, ask.RoomRequest)
        if request.room not in self.following:
            request = msgspec.structs.replace(request, room=tidy(request.room))
            try:
                self.check_code(request.room)
                self._check_following(request)
            except Refusal as refusal:
                return self.refuse(request.id, refusal)
        return self._dispatch.submit(Call(self, request, arrived))

    def _check_following(self, request: ask.RoomRequest) -> None:
        most, following = self.context.settings.rooms_per_connection, self.following
        adds_one = isinstance(request, ask.Join | ask.Watch) and request.room not in following
        if adds_one and len(following) >= most and sum(following.values()) >= most:
            raise over_limit(self.context.settings, "rooms_per_connection", "leave one")

    async def _serve_backlog(self) -> None:
        """Requests that are not for a room take turns. Until `hello` is answered, all do."""
        self._serving = True
        while self._backlog:
            request, arrived = self._backlog.pop(0)
            if self.player is NOBODY and not isinstance(request, ask.Hello):
                self.refuse(request.id, Refusal("no_hello", "send hello first"))
            elif type(request) not in self._dispatch.handlers:
                self._to_room(request, arrived)
            elif type(request) in self._dispatch.unordered:
                self.context.spawn(self._serve(request))
            else:
                await self._serve(request)
                if isinstance(request, ask.Hello) and self.player is not NOBODY:
                    self._release_room_requests()
        self._serving = False

    def _release_room_requests(self) -> None:
        """From now on they skip the backlog, so none that came earlier may stay in it."""
        waiting, self._backlog = self._backlog, []
        for request, arrived in waiting:
            if type(request) in self._dispatch.handlers:
                self._backlog.append((request, arrived))
            else:
                self._to_room(request, arrived)

    async def _serve(self, request: ask.Request) -> None:
        try:
            if self.context.lifecycle.stopping:
                raise unavailable("the server is restarting")
            await self._dispatch.handlers[type(request)](
                self, request, partial(self.reply, request)
            )
        except Exception as problem:
            self.refuse(request.id, self.context.as_refusal(problem))

    def _no_hello(self) -> None:
        self._hello_timer = None
        if self._serving or self._put_off:
            self.close(Close.RESTART, "the store is unavailable: come back")
            return
        self.context.metrics.limit_hits["hello_seconds"].inc()
        self.close(Close.POLICY, "over the limit hello_seconds: send hello first")

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None
