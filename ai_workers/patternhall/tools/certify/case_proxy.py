"""The proxy in front of the client for one case: it logs frames, and holds or changes them."""

import asyncio
import itertools
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import msgpack
from websockets import Request, Response, ServerConnection

from patternhall.tools.harness.proxy import Side, Tunnel
from patternhall.tools.traffic import Message, describe, read_frame

FRAMES_KEPT = 12
MAX_FRAMES = 20_000
OTHER_ROOM = "2NDGAME222"
"""A room that only the proxy knows. The client may play it, or ignore it."""
MAX_STALE = 5
"""For one prompt. A few are harmless, from a client that answers a repeated update again."""

FIXES = {
    "malformed": "Send each request as the protocol manual gives it. The error names the field.",
    "unknown_type": "Send only the requests that the protocol manual lists.",
    "no_hello": "Begin every new socket with `hello`.",
    "bad_token": "This server is new: say `hello` without a saved token at first.",
    "no_room": "Join the room that PATTERNHALL_ROOM names.",
    "room_full": "Keep the token of the first `hello`, and give it in each later one.",
    "not_seated": "Keep the token of the first `hello`, give it in each later one, then `join`.",
    "illegal": "Choose from `prompt.actions`, using the view of the update that has that prompt.",
}
"""For the errors that only a mistake can earn."""

Deliver = Callable[[Tunnel, Message], Awaitable[None]]


class Flaw(Exception):
    """What the client did wrong. Without a `fix`, the case's own is given."""

    def __init__(self, problem: str, fix: str | None = None) -> None:
        super().__init__(problem)
        self.fix = fix


@dataclass
class Held:
    """A frame in the proxy's hands. Nothing else from its sender moves until it is let go."""

    tunnel: Tunnel
    message: Message
    at: float = field(default_factory=time.monotonic)
    verdict: asyncio.Future[bool] = field(default_factory=asyncio.Future)

    def let_go(self, forward: bool) -> None:
        if not self.verdict.done():
            self.verdict.set_result(forward)


class CaseProxy:
    """Handles the proxy's frames for one case.

    A case reads its counts, and holds frames or replaces `deliver`.
    """

    def __init__(self, patience: float) -> None:
        self.patience = patience
        self.frames: deque[Message] = deque(maxlen=FRAMES_KEPT)
        self.flaw: asyncio.Future[Flaw] = asyncio.Future()
        self.update: Message | None = None
        """The newest that the server has sent."""
        self.accepted: list[int] = []
        """The prompts that the client has answered in time."""
        self.acted = False
        self.down = False
        self.turned_away_at: list[float] = []
        """When the client tried to connect while the proxy was `down`."""
        self.token: str | None = None
        """If set, a new guest becomes this player: nobody can join a game for one."""
        self.deliver: Deliver = self.tell
        self.fragmented = False
        self._began = time.monotonic()
        self._count = 0
        self._acts: dict[tuple[int, object], int] = {}
        self._stale: Counter[int] = Counter()
        self._own_ids = itertools.count(-(2**52))
        self._lent: set[int] = set()
        self._trap: tuple[Side, Callable[[Message], bool], asyncio.Future[Held]] | None = None
        self._held: list[Held] = []
        self._changed = asyncio.Event()

    @property
    def over(self) -> bool:
        return self.update is not None and self.update["status"] == "over"

    @asynccontextmanager
    async def patiently(
        self, problem: str, fix: str | None = None, extra: float = 0
    ) -> AsyncIterator[None]:
        """Bounds a wait for the client, and makes a Flaw of one that lasts too long."""
        try:
            async with asyncio.timeout(self.patience + extra):
                yield
        except TimeoutError:
            raise Flaw(f"{problem} within {self.patience + extra:g} s", fix) from None

    async def until(self, ready: Callable[[], object], problem: str, extra: float = 0) -> None:
        async with self.patiently(problem, extra=extra):
            while not ready():
                self._changed.clear()
                await self._changed.wait()

    async def hold(self, sender: Side, wanted: Callable[[Message], bool], problem: str) -> Held:
        """Catches the next frame that is wanted."""
        caught: asyncio.Future[Held] = asyncio.Future()
        self._trap = sender, wanted, caught
        async with self.patiently(problem):
            return await caught

    def close(self) -> None:
        """Let go of any frame that a case still holds, so that the proxy can stop."""
        for held in self._held:
            held.let_go(False)

    async def tell(self, tunnel: Tunnel, message: Message) -> None:
        """Send the client a message, without the id that `_from_client` lent to its request."""
        if tunnel.client.transport.is_closing():
            return
        if message.get("id") in self._lent:
            if message["type"] == "ok":
                return
            message = {name: value for name, value in message.items() if name != "id"}
        data = msgpack.packb(message)
        self.record(tunnel.number, {"from": "server", **describe(data)})
        await tunnel.forward("server", [data[:1], data[1:9], data[9:]] if self.fragmented else data)

    def record(self, connection: int, fields: Message) -> None:
        at_ms = round((time.monotonic() - self._began) * 1000)
        self.frames.append({"ms": at_ms, "connection": connection, **fields})
        self._count += 1
        if self._count > MAX_FRAMES:
            self._fail(f"the game took over {MAX_FRAMES} frames", "Bring each game to its end.")

    def note(self, connection: int, text: str) -> None:
        self.record(connection, {"note": text})

    async def handshake(self, socket: ServerConnection, request: Request) -> Response | None:
        if self.down:
            self.turned_away_at.append(time.monotonic())
            socket.transport.abort()
        elif request.path.partition("?")[0] != "/ws":
            self._fail("it asked for a path other than /ws", "Open PATTERNHALL_URL as it is.")
        return None

    async def frame(self, tunnel: Tunnel, sender: Side, data: bytes | str) -> None:
        message = read_frame(data)
        if sender == "client":
            self.record(tunnel.number, {"from": "client", **describe(data)})
        if message is None:
            self._fail("it sent an unreadable frame", "Send each request as binary msgpack.")
            return
        if sender == "client" and message.get("room") == OTHER_ROOM:
            if message.get("id") is not None:
                await self.tell(tunnel, {"type": "ok", "id": message["id"], "room": OTHER_ROOM})
            return
        original = dict(message)
        (self._from_client if sender == "client" else self._from_server)(tunnel, message)
        self._changed.set()
        if self._trap and self._trap[0] == sender and self._trap[1](message):
            caught, self._trap = self._trap[2], None
            if not caught.done():
                caught.set_result(held := Held(tunnel, message))
                self._held.append(held)
                if not await held.verdict:
                    return
        if sender == "server":
            await self.deliver(tunnel, message)
        else:
            await tunnel.forward(sender, data if message == original else msgpack.packb(message))

    def _from_client(self, tunnel: Tunnel, message: Message) -> None:
        if message.get("type") == "hello" and self.token and not message.get("token"):
            message["token"], self.token = self.token, None
        if message.get("type") == "act":
            self.acted = True
            # A request needs no id, but only an `ok` tells us that the action counted.
            if message.get("id") is None:
                message["id"] = next(self._own_ids)
                self._lent.add(message["id"])
            if isinstance(message["id"], int) and isinstance(message.get("prompt"), int):
                self._acts[tunnel.number, message["id"]] = message["prompt"]

    def _from_server(self, tunnel: Tunnel, message: Message) -> None:
        prompt = self._acts.pop((tunnel.number, message.get("id")), None)
        if message["type"] == "update":
            self.update = message
        elif message["type"] == "ok" and prompt is not None:
            self.accepted.append(prompt)
        elif message["type"] == "error" and message["code"] in FIXES:
            self._fail(
                f"it earned `{message['code']}`: {message['message']}", FIXES[message["code"]]
            )
        elif message.get("code") == "stale" and prompt is not None:
            self._stale[prompt] += 1
            if self._stale[prompt] > MAX_STALE:
                self._fail(
                    f"it kept answering prompt {prompt} after `stale`",
                    "After `stale`, drop the action and wait for the next prompt.",
                )

    def _fail(self, problem: str, fix: str) -> None:
        if not self.flaw.done():
            self.flaw.set_result(Flaw(problem, fix))
