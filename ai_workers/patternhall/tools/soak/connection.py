"""One raw connection. Unlike the client library it hides nothing, and fixes nothing by itself."""

import asyncio
import re
import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Self

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from patternhall.protocol.replies import Close
from patternhall.protocol.values import SUBPROTOCOL
from patternhall.tools.soak.transcript import Message, Transcript, decode, encode
from patternhall.tools.soak.violation import Halt

OPEN_SECONDS = 20
RETRY_MS = 200
SLOW_HELLO_S = 3
"""A starved machine can take so long over `hello` that the server is right to hang up."""
_COME_BACK = {1000, 1001, Close.RESTART, Close.TRY_LATER}


class Dropped(Exception):
    """The connection is gone or could not be made. Trying again may help."""


@dataclass(eq=False)
class Identity:
    """A player that lasts from game to game, as a host's limit on new players demands."""

    token: str | None = None
    id: str | None = None


class RawConnection:
    def __init__(
        self,
        socket: ClientConnection,
        transcript: Transcript,
        opened_at: float,
        on_refusal: Callable[[str], None],
    ) -> None:
        self._on_refusal = on_refusal
        self._socket = socket
        self._transcript = transcript
        self._opened_at = opened_at
        self._welcomed = False
        self._awaits_token = self._cut_due = False
        self._last_id = 0
        self.awaited: dict[int, Message] = {}
        """The requests that have had no reply yet, by id."""
        self.on_acknowledged: Callable[[float], None] = lambda sent_at: None
        self.on_welcome: Callable[[str], None] = lambda player_id: None
        self.on_push: Callable[[Message], None] = lambda push: None
        self._acts_sent_at: dict[int, float] = {}

    @classmethod
    async def open(
        cls,
        url: str,
        transcript: Transcript,
        on_refusal: Callable[[str], None] = lambda limit: None,
    ) -> Self:
        """Connects, or raises Dropped. `on_refusal` hears of each limit that the server names."""
        opened_at = time.monotonic()
        try:
            socket = await connect(
                url,
                subprotocols=[Subprotocol(SUBPROTOCOL)],
                compression=None,
                proxy=None,
                ping_interval=None,
                open_timeout=OPEN_SECONDS,
            )
        except (OSError, EOFError, WebSocketException) as problem:
            if isinstance(problem, InvalidStatus) and problem.response.status_code == 429:
                on_refusal(limit_named(problem.response.body.decode(errors="replace")))
            raise Dropped(str(problem) or type(problem).__name__) from None
        transcript.connections += 1
        return cls(socket, transcript, opened_at, on_refusal)

    async def hello(self, identity: Identity) -> None:
        hello = {"type": "hello", "name": "soak", "bot": True, "token": identity.token}
        self._awaits_token = identity.token is None
        welcome = await self.ask(hello)
        self._welcomed, self._awaits_token = True, False
        if identity.id not in (None, welcome["player"]["id"]):
            raise Halt("lost", "a token came back as another player")
        identity.token, identity.id = welcome["token"], welcome["player"]["id"]
        self.on_welcome(welcome["player"]["id"])
        if self._cut_due:
            self.abort()

    async def ask(self, request: Message, accept: Container[str] = ()) -> Message:
        """Sends a request and returns its `ok`, waiting out any limit or outage.

        Raises Halt if it is refused with a code that is not in `accept`.
        """
        while True:
            request_id = await self.send(request)
            while (reply := await self.receive()).get("id") != request_id:
                pass
            if reply["type"] == "ok" or reply["code"] in accept:
                return reply
            if (wait_s := retry_seconds(reply)) is None:
                raise refusal(request, reply)
            await asyncio.sleep(wait_s)

    async def send(self, request: Message) -> int:
        self._last_id += 1
        self.awaited[self._last_id] = request
        data = encode({**request, "id": self._last_id})
        frame = self._transcript.add("sent", data)
        if request["type"] == "act":
            self._acts_sent_at[self._last_id] = frame.at
        try:
            await self._socket.send(data)
        except ConnectionClosed as closed:
            raise self._ended(closed) from None
        return self._last_id

    async def receive(self) -> Message:
        """Waits for the next message. A reply gains the field `request`: what it answers."""
        try:
            data = await self._socket.recv(decode=False)
            message = decode(data)
        except ConnectionClosed as closed:
            raise self._ended(closed) from None
        except msgspec.DecodeError:
            raise Halt("outcome", f"a frame is no msgpack map: {data[:80]!r}") from None
        self._transcript.add("got", data)
        if message["type"] == "error" and (limit := message.get("limit")):
            self._on_refusal(limit)
            if "id" not in message:  # The connection itself is refused.
                self.abort()
                raise Dropped(message["message"])
        if message["type"] in ("ok", "error"):
            request_id = message.get("id", 0)
            if request_id not in self.awaited:
                raise Halt("order", f"a reply that no request was waiting for, id {request_id}")
            message["request"] = self.awaited.pop(request_id)
            if (sent_at := self._acts_sent_at.pop(request_id, None)) and message["type"] == "ok":
                self.on_acknowledged(sent_at)
        else:
            self.on_push(message)
        return message

    async def stall(self, seconds: float) -> None:
        """Read nothing for a while, not even the server's pings."""
        self._transcript.note("stalled")
        # What waits for us now says nothing of the server's speed.
        self._acts_sent_at.clear()
        self.stop_reading()
        await asyncio.sleep(seconds)
        self._socket.transport.resume_reading()

    def stop_reading(self) -> None:
        self._socket.transport.pause_reading()

    def closed(self) -> "asyncio.Future[None]":
        return self._socket.connection_lost_waiter

    def cut(self) -> None:
        """Aborts, but lets a new guest learn their token first, or nobody could delete them."""
        self._cut_due = True
        if not self._awaits_token:
            self.abort()

    def abort(self) -> None:
        self._socket.transport.abort()

    async def close(self) -> None:
        await self._socket.close()

    def _ended(self, closed: ConnectionClosed) -> Exception:
        self._transcript.note(f"closed: {closed}")
        if closed.rcvd and closed.rcvd.code == Close.TRY_LATER:
            self._on_refusal(limit_named(closed.rcvd.reason))
        too_slow = not self._welcomed and time.monotonic() - self._opened_at > SLOW_HELLO_S
        if closed.rcvd and closed.rcvd.code not in _COME_BACK and not too_slow:
            return Halt("refused", f"the server closed a well-behaved connection: {closed.rcvd}")
        return Dropped(str(closed))


def limit_named(refusal: str) -> str:
    """Finds the limit in the text of a refusal. A proxy in front of the server may name none."""
    named = re.search(r"over the limit (\w+)", refusal)
    return named[1] if named else "unnamed"


def retry_seconds(error: Message) -> float | None:
    """Gives the wait before sending a request again, or None if that would not help."""
    if error["code"] not in ("limit", "unavailable"):
        return None
    return float(error.get("retry_ms") or RETRY_MS) / 1000


def refusal(request: Message, error: Message) -> Halt:
    what = f"act {request['action']}" if request["type"] == "act" else request["type"]
    return Halt("refused", f"{what} was refused as {error['code']}: {error['message']}")
