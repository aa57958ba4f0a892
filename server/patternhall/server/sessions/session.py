"""One client's connection, without its socket: who it is, its rate, and where each request goes."""

from functools import partial
from typing import TYPE_CHECKING, Protocol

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
from patternhall.server.handlers.dispatch import HANDLERS, UNORDERED
from patternhall.server.rooms.calls import Call
from patternhall.server.store.interface import T, Work

if TYPE_CHECKING:
    from patternhall.server.app import App

MAX_GRACE = 0.5
BURST_SECONDS = 5.0
FLOOD_SECONDS = 20.0
"""A client that runs this far ahead of its rate is not heeding `limit` errors."""
NOBODY = Player("", "", False)


class Socket(Protocol):
    def send(self, message: bytes, /) -> None: ...

    def close(self, code: Close, reason: str) -> None:
        """Send what is queued, then close. Never calls back."""


class Session:
    """A `Viewer`. Its adapter calls `receive`, `other_frame`, `round_trip` and at last `lost`."""

    __slots__ = (
        "__weakref__",
        "_backlog",
        "_frame_cost",
        "_heard_until",
        "_hello_timer",
        "_paid_until",
        "_put_off",
        "_serving",
        "_socket",
        "address",
        "app",
        "following",
        "gone",
        "grace",
        "next_token",
        "own_rooms",
        "player",
        "send",
        "token_hash",
    )

    def __init__(self, app: "App", socket: Socket, address: str) -> None:
        self.app, self.address, self._socket = app, address, socket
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
        self._frame_cost = 1 / app.settings.messages_per_second
        self._paid_until = self._heard_until = app.clock.now()
        self._backlog: list[tuple[ask.Request, float]] = []
        self._serving = False
        self._put_off = False
        """Whether its last error was `unavailable`."""
        self._hello_timer: Timer | None = app.clock.call_at(
            app.clock.now() + app.settings.hello_seconds, self._no_hello
        )

    def receive(self, frame: bytes) -> None:
        if self.gone:
            return None
        now = self.app.clock.now()
        wait = self._pay(now)
        try:
            request = decode_request(frame)
        except Refusal as refusal:
            return self.refuse(refusal.error.id, refusal)
        settings = self.app.settings
        if wait:
            self.refuse(request.id, over_limit(settings, "messages_per_second", wait=wait))
        elif self.player is not NOBODY and type(request) not in HANDLERS:
            self._to_room(request, now)
        elif len(self._backlog) >= settings.pending_requests:
            self.refuse(request.id, over_limit(settings, "pending_requests", wait=1))
        else:
            self._backlog.append((request, now))
            if not self._serving:
                self.app.spawn(self._serve_backlog())
        return None

    def other_frame(self) -> None:
        """A ping, a pong or a fragment costs as much as a request."""
        self._pay(self.app.clock.now())

    def round_trip(self, seconds: float) -> None:
        measured = min(seconds, MAX_GRACE)
        self.grace = max(measured, (self.grace + measured) / 2)

    def greeted(self, player: Player, token_hash: str, own_rooms: list[str]) -> None:
        self._stop_hello_timer()
        self.player, self.token_hash, self.own_rooms = player, token_hash, tuple(own_rooms)
        self.app.connections.identified(self)

    def reply(self, request: ask.Request, ok: Ok) -> None:
        if request.id is not None:
            self.send(encode(msgspec.structs.replace(ok, id=request.id)))

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        error = refusal.answering(request_id)
        self.app.metrics.refused(error)
        self._put_off = error.code == "unavailable"
        if error.code == "no_room":
            self.app.rates.wrong_codes.charge(self.address)
        self.send(encode(error))

    def follow(self, code: str, live: bool) -> None:
        self.following[code] = live

    def unfollow(self, code: str) -> None:
        self.following.pop(code, None)

    def query(self, work: Work[T]) -> Deferred[T]:
        """Read the store, at the player's cost."""
        self.app.rates.queries.spend(self.player.id)
        return self.app.store.read(work)

    def check_code(self, code: str) -> None:
        """Refuse one who has guessed too often, right or wrong: else it would tell them which."""
        if not (code in self.following or code in self.own_rooms or code in self.app.lobby):
            self.app.rates.wrong_codes.check(self.address)

    def close(self, code: Close, reason: str) -> None:
        self._socket.close(code, reason)
        self.lost()

    def lost(self) -> None:
        if self.gone:
            return
        self.gone = True
        self._stop_hello_timer()
        app = self.app
        app.connections.remove(self)
        app.lobby.unfollow(self)
        app.matchmaker.remove(self)
        for code in list(self.following):
            app.rooms.detach(code, self)

    def _pay(self, now: float) -> float:
        """Charge one frame. Gives the seconds until the next is welcome, or 0 if this one is."""
        self._heard_until = (
            self._heard_until if self._heard_until > now else now
        ) + self._frame_cost
        if self._heard_until > now + FLOOD_SECONDS:
            self.app.metrics.limit_hits["messages_per_second"].inc()
            self.close(Close.POLICY, "over the limit messages_per_second: slow down")
        # A refused frame is free here, so that a client which waits as told always gets through.
        paid_until = (self._paid_until if self._paid_until > now else now) + self._frame_cost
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
        return self.app.rooms.submit(Call(self, request, arrived))

    def _check_following(self, request: ask.RoomRequest) -> None:
        most, following = self.app.settings.rooms_per_connection, self.following
        adds_one = isinstance(request, ask.Join | ask.Watch) and request.room not in following
        if adds_one and len(following) >= most and sum(following.values()) >= most:
            raise over_limit(self.app.settings, "rooms_per_connection", "leave one")

    async def _serve_backlog(self) -> None:
        """Requests that are not for a room take turns. Until `hello` is answered, all do."""
        self._serving = True
        while self._backlog:
            request, arrived = self._backlog.pop(0)
            if self.player is NOBODY and not isinstance(request, ask.Hello):
                self.refuse(request.id, Refusal("no_hello", "send hello first"))
            elif type(request) not in HANDLERS:
                self._to_room(request, arrived)
            elif type(request) in UNORDERED:
                self.app.spawn(self._serve(request))
            else:
                await self._serve(request)
                if isinstance(request, ask.Hello) and self.player is not NOBODY:
                    self._release_room_requests()
        self._serving = False

    def _release_room_requests(self) -> None:
        """From now on they skip the backlog, so none that came earlier may stay in it."""
        waiting, self._backlog = self._backlog, []
        for request, arrived in waiting:
            if type(request) in HANDLERS:
                self._backlog.append((request, arrived))
            else:
                self._to_room(request, arrived)

    async def _serve(self, request: ask.Request) -> None:
        try:
            if self.app.stopping:
                raise unavailable("the server is restarting")
            await HANDLERS[type(request)](self, request, partial(self.reply, request))
        except Exception as problem:
            self.refuse(request.id, self.app.as_refusal(problem))

    def _no_hello(self) -> None:
        self._hello_timer = None
        if self._serving or self._put_off:
            self.close(Close.RESTART, "the store is unavailable: come back")
            return
        self.app.metrics.limit_hits["hello_seconds"].inc()
        self.close(Close.POLICY, "over the limit hello_seconds: send hello first")

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None
