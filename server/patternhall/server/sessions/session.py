"""One client's connection, without its socket: who it is, its rate, and where each request goes."""

from collections.abc import Awaitable, Callable, Container, Mapping
from functools import partial
from typing import Any, Protocol

import msgspec
from twisted.internet.defer import Deferred

from patternhall.protocol import requests as ask
from patternhall.protocol.account import PasskeyChallenge, UsePasskey
from patternhall.protocol.codec import decode_request, encode
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.replies import Close, Ok
from patternhall.protocol.values import Player
from patternhall.server.base.clock import Timer
from patternhall.server.base.ids import tidy
from patternhall.server.context import Context
from patternhall.server.limits.rates import FRAME_BURST_SECONDS, over_limit
from patternhall.server.rooms.calls import Call
from patternhall.server.sessions.follows import Follows
from patternhall.server.sessions.guesses import Guess, Guesses
from patternhall.server.sessions.turnstile import Turnstile
from patternhall.server.store.interface import T, Work

MAX_GRACE = 0.5
FLOOD_SECONDS = 20.0
"""A client that runs this far ahead of its rate is not heeding `limit` errors."""
UNHEEDED_SECONDS = 0.1
"""What a frame that its address could not afford counts towards that."""
FRAMES_AHEAD = 10
MOVES_AHEAD = 5
"""How many are paid for at a time, so that most cost only a subtraction."""
NOBODY = Player("", "", False)
BEFORE_HELLO = (ask.Hello, PasskeyChallenge, UsePasskey)
"""The requests that need no player."""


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
        """The handler of each type of request. Any other request is for a room."""

    @property
    def unordered(self) -> Container[type[ask.Request]]: ...

    @property
    def submit(self) -> Callable[[Call], None]: ...

    @property
    def follows(self) -> Follows: ...

    @property
    def guesses(self) -> Guesses: ...

    @property
    def turnstile(self) -> Turnstile: ...

    def is_listed(self, code: str) -> bool:
        """Whether a room's code is public knowledge."""

    def greeted(self, session: "Session") -> None: ...

    def closed(self, session: "Session") -> None: ...


class Session:
    """One client's connection, which rooms know as a `Viewer`.

    Its adapter calls `receive`, `other_frame`, `round_trip` and at last `lost`.
    """

    __slots__ = (
        "__weakref__",
        "_backlog",
        "_dispatch",
        "_frame_cost",
        "_frames_paid",
        "_greeting",
        "_heard_until",
        "_hello_timer",
        "_moves_paid",
        "_paid_until",
        "_put_off",
        "_serving",
        "_socket",
        "address",
        "context",
        "following",
        "gone",
        "grace",
        "new_guest",
        "next_token",
        "own_rooms",
        "player",
        "send",
        "timed",
        "token_hash",
    )

    def __init__(
        self, context: Context, dispatch: Dispatcher, socket: Socket, address: str
    ) -> None:
        self.context, self._dispatch = context, dispatch
        self.address, self._socket = address, socket
        self.send = socket.send
        self.player = NOBODY
        self.new_guest = False
        """Whether its `hello` made its player."""
        self.token_hash = ""
        self.next_token: str | None = None
        """From a `replace_token` whose commit may or may not have landed."""
        self.grace = 0.0
        self.gone = False
        self.timed = False
        """Whether it has followed a run against the clock. Its adapter then times each frame."""
        self.following: dict[str, bool] = {}
        """The rooms that send it updates, and whether each is unfinished."""
        self.own_rooms: tuple[str, ...] = ()
        self._frame_cost = 1 / context.settings.messages_per_second
        self._paid_until = self._heard_until = context.clock.now()
        self._frames_paid = self._moves_paid = 0
        self._greeting = False
        """Whether it has tried a `hello`."""
        self._backlog: list[tuple[ask.Request, float]] = []
        self._serving = False
        self._put_off = False
        """Whether its last error was `unavailable`."""
        self._hello_timer: Timer | None = context.clock.call_at(
            context.clock.now() + context.settings.hello_seconds, self._no_hello
        )

    def receive(self, frame: bytes, arrived: float | None = None) -> None:
        if self.gone:
            return None
        now = self.context.clock.now()
        too_fast = self._pay(now)
        try:
            request = decode_request(frame)
        except Refusal as refusal:
            return self.refuse(refusal.error.id, refusal)
        settings = self.context.settings
        if too_fast:
            self.refuse(request.id, too_fast)
        elif self.player is not NOBODY and type(request) not in self._dispatch.handlers:
            self._to_room(request, arrived or now)
        elif len(self._backlog) >= settings.pending_requests:
            self.refuse(request.id, over_limit(settings, "pending_requests", wait=1))
        else:
            self._backlog.append((request, now))
            if not self._serving:
                self.context.spawn(self._serve_backlog())
        return None

    def other_frame(self) -> None:
        """Charge for a ping, a pong or a fragment as much as for a request."""
        self._pay(self.context.clock.now())

    def round_trip(self, seconds: float) -> None:
        measured = min(seconds, MAX_GRACE)
        self.grace = max(measured, (self.grace + measured) / 2)

    def greeted(self, player: Player, token_hash: str, own_rooms: list[str]) -> None:
        self._stop_hello_timer()
        self.player, self.token_hash, self.own_rooms = player, token_hash, tuple(own_rooms)
        self.context.rates.payers.note(self.address, player.id)
        self._dispatch.greeted(self)

    @property
    def payer(self) -> str:
        """Who is charged for its work: its player, and before `hello` its address."""
        return self.player.id or self.address

    @property
    def quiet_seconds(self) -> float:
        """How long ago its last frame came."""
        return max(0.0, self.context.clock.now() - self._heard_until)

    def wait_for_hello(self, seconds: float) -> None:
        """Give a connection that has not said `hello` this long from now."""
        if self._hello_timer:
            self._hello_timer.cancel()
            clock = self.context.clock
            self._hello_timer = clock.call_at(clock.now() + seconds, self._no_hello)

    def reply(self, request: ask.Request, ok: Ok) -> None:
        if request.id is not None:
            self.send(encode(msgspec.structs.replace(ok, id=request.id)))

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        error = refusal.answering(request_id)
        self.context.metrics.refused(error)
        self._put_off = error.code == "unavailable"
        self._dispatch.follows.refused(self, request_id)
        if error.code == "no_room":
            self.context.rates.wrong_codes.charge(self.address)
        self.send(encode(error))

    def follow(self, code: str, live: bool) -> None:
        self._dispatch.follows.add(self, code, live)

    def unfollow(self, code: str) -> None:
        self._dispatch.follows.remove(self, code)

    def time_arrivals(self) -> None:
        self.timed = True

    def query(self, work: Work[T], cost: int = 1, code: str | None = None) -> Deferred[T]:
        """Read the store, at the cost of the player and the address. Raises Refusal.

        A cost of 1 is for about a millisecond. Give the `code` of a read that refuses a wrong one
        with `no_room`.
        """
        guess = code is not None and not self._knows(code)
        return self.context.lookups.read(self.payer, work, cost, guess, lambda: self.gone)

    def check_code(self, code: str) -> None:
        """Refuse one who has guessed too often, right or wrong: else it would tell them which."""
        if not self._knows(code):
            self.context.rates.wrong_codes.check(self.address)

    def pay_for_moves(self, cost: int = 1) -> None:
        """Charge for a request that may write about as much as that many moves. Raises Refusal."""
        if self._moves_paid < cost:
            rates, ahead = self.context.rates, max(cost, MOVES_AHEAD)
            rates.payers.note(self.address, self.player.id)
            rates.moves.spend(self.player.id, ahead)
            self._moves_paid += ahead
        self._moves_paid -= cost

    def close(self, code: Close, reason: str) -> None:
        self._socket.close(code, reason)
        self.lost()

    def lost(self) -> None:
        if self.gone:
            return
        self.gone = True
        self._stop_hello_timer()
        self._dispatch.closed(self)

    def _knows(self, code: str) -> bool:
        return code in self.following or code in self.own_rooms or self._dispatch.is_listed(code)

    def _pay(self, now: float) -> Refusal | None:
        """Charge one frame, unless it is not welcome."""
        self._heard_until = max(self._heard_until, now) + self._frame_cost
        if self._heard_until > now + FLOOD_SECONDS:
            self.context.metrics.limit_hits["messages_per_second"].inc()
            self.close(Close.POLICY, "over the limit messages_per_second: slow down")
        # A refused frame is free here, so that a client which waits as told always gets through.
        paid_until = max(self._paid_until, now) + self._frame_cost
        if paid_until > now + FRAME_BURST_SECONDS:
            wait = paid_until - now - FRAME_BURST_SECONDS + self._frame_cost
            return over_limit(self.context.settings, "messages_per_second", wait=wait)
        if not self._frames_paid:
            frames, address = self.context.rates.frames, self.address
            try:
                frames.spend(address, self.player.id or address, FRAMES_AHEAD)
            except Refusal as refusal:
                self._heard_until += UNHEEDED_SECONDS
                return refusal.with_traceback(None)
            self._frames_paid = FRAMES_AHEAD
        self._frames_paid -= 1
        self._paid_until = paid_until
        return None

    def _to_room(self, request: ask.Request, arrived: float) -> None:
        assert isinstance(request, ask.RoomRequest)
        dispatch, address = self._dispatch, self.address
        try:
            if request.room in self.following:
                if type(request) is not ask.Leave:
                    self.pay_for_moves(dispatch.follows.move_cost(address, request.room))
                return dispatch.submit(Call(self, request, arrived))
            request = msgspec.structs.replace(request, room=(code := tidy(request.room)))
            is_move = not isinstance(request, ask.Join | ask.Watch)
            self.pay_for_moves(dispatch.follows.move_cost(address, code) if is_move else 1)
            if not is_move:
                dispatch.follows.ask(self, code, request.id)
        except Refusal as refusal:
            return self.refuse(request.id, refusal)
        submit = partial(dispatch.submit, Call(self, request, arrived))
        if self._knows(code) and not dispatch.guesses.waits_for(address, code):
            return submit()
        guess = Guess(submit, partial(self.refuse, request.id))
        return dispatch.guesses.settle(address, code, guess)

    async def _serve_backlog(self) -> None:
        """Serve the waiting requests in order.

        Requests that are not for a room take turns. Until `hello` is answered, all do.
        """
        self._serving, entered = True, False
        while self._backlog:
            if self.player is not NOBODY and not entered:
                entered = True
                await self._dispatch.turnstile.enter(self.own_rooms)
            request, arrived = self._backlog.pop(0)
            if self.player is NOBODY and not isinstance(request, BEFORE_HELLO):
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
        """Pass on the requests for rooms that wait in the backlog.

        From now on they skip the backlog, so none that came earlier may stay in it.
        """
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
            self._note_request()
            await self._dispatch.handlers[type(request)](
                self, request, partial(self.reply, request)
            )
        except Exception as problem:
            refusal = self.context.as_refusal(problem)
            if not (self.gone and refusal.error.code == "unavailable"):  # As a dropped look-up is.
                self.refuse(request.id, refusal)

    def _note_request(self) -> None:
        """Note who pays for this connection's request.

        A further `hello` costs as much as a new connection. Handlers charge for the rest.
        """
        if self.player is not NOBODY:
            self.context.rates.payers.note(self.address, self.player.id)
        elif self._greeting and not self._put_off:
            self.context.rates.connections.spend(self.address)
        self._greeting = True

    def _no_hello(self) -> None:
        self._hello_timer = None
        clock, waited = self.context.clock, self.context.settings.hello_seconds
        if self._serving or self._put_off or clock.pulse.woke_at > clock.now() - waited:
            self.close(Close.RESTART, "the server was unavailable: come back")
            return
        self.context.metrics.limit_hits["hello_seconds"].inc()
        self.close(Close.POLICY, "over the limit hello_seconds: send hello first")

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None
