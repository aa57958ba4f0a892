"""One socket, from open to close: requests go out with ids, and replies find their callers."""

import asyncio
import contextlib
import itertools
import operator
import time
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import urlsplit

import msgspec
from websockets import ClientConnection, ConnectionClosed, Subprotocol, connect

from patternhall.client.decode import AnyUpdate, Fields, Notice, read_error, read_push
from patternhall.client.errors import ClientError, Disconnected
from patternhall.protocol.exchanges import reply_to
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Request
from patternhall.protocol.values import SUBPROTOCOL

MAX_REQUEST_BYTES = 4096
MAX_MESSAGE_BYTES = 16 << 20
PING_SECONDS = 10
"""A dead connection is noticed within twice this, well before a game counts as abandoned."""
RESTED_SECONDS = 1.0
"""After this long without a request, a connection that was slowed runs free again."""

Listener = Callable[[Ok | AnyUpdate | Notice], None]


class Dropped(Exception):
    """The socket closed. Whether a request that was under way took effect is unknown."""

    def __init__(self, socket: ClientConnection, retry_ms: int) -> None:
        super().__init__(f"closed with {socket.close_code} {socket.close_reason!r}")
        self.close_code = socket.close_code
        self.retry_ms = retry_ms


def open_socket(url: str) -> connect:
    local = urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")
    return connect(
        url,
        subprotocols=[Subprotocol(SUBPROTOCOL)],
        compression=None,
        proxy=None if local else True,
        max_size=MAX_MESSAGE_BYTES,
        ping_interval=PING_SECONDS,
        ping_timeout=PING_SECONDS,
        close_timeout=2,
    )


class Pace:
    """Spaces out a connection's requests after it has met the server's rate.

    If each room only waited for itself, their retries together would count as a flood.
    """

    def __init__(self) -> None:
        self._gap = 0.0
        self._next_at = 0.0
        self._queue = asyncio.Lock()

    def slow_to(self, gap: float) -> None:
        self._gap, self._next_at = gap, time.monotonic() + gap

    async def turn(self) -> None:
        async with self._queue:
            wait = self._next_at - time.monotonic()
            if wait < -RESTED_SECONDS:
                self._gap = 0.0
            elif self._gap and wait > 0:
                await asyncio.sleep(wait)
            self._next_at = time.monotonic() + self._gap


class Connection:
    """One socket, which matches replies to requests.

    `listener` hears each `ok` and each push in the order of arrival, before any caller does.
    """

    def __init__(self, socket: ClientConnection, listener: Listener) -> None:
        self._socket = socket
        self._listener = listener
        self._ids = itertools.count(1)
        self._waiting: dict[int, tuple[type[Ok], asyncio.Future[Ok | Exception]]] = {}
        self._pace = Pace()
        self._retry_ms = 0
        """From the `limit` error that a full server sends before it closes."""
        self.reader = asyncio.create_task(self._read())
        """Ends with the socket, and gives the reason: Dropped, or a ClientError."""

    @property
    def open(self) -> bool:
        return not self.reader.done()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()
        await self.reader

    async def ask(self, request: Request) -> Any:
        """Send a request, and return its `ok`. Raises Refused, or what `reader` gives."""
        number = next(self._ids)
        numbered = msgspec.structs.replace(request, id=number)
        frame = msgspec.msgpack.encode(numbered, enc_hook=operator.index)  # numpy's integers
        if len(frame) > MAX_REQUEST_BYTES:
            raise ValueError(f"a request holds at most {MAX_REQUEST_BYTES} bytes, not {len(frame)}")
        await self._pace.turn()
        if not self.open:
            raise self.reader.result()
        reply = asyncio.get_running_loop().create_future()
        self._waiting[number] = reply_to(type(request)), reply
        with contextlib.suppress(ConnectionClosed):
            await self._socket.send(frame)
        outcome = await reply
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _read(self) -> Exception:
        ending: Exception
        try:
            while True:
                self._receive(msgspec.msgpack.decode(await self._socket.recv(decode=False)))
        except ConnectionClosed:
            ending = Dropped(self._socket, self._retry_ms)
        except (msgspec.DecodeError, KeyError, TypeError) as problem:
            ending = Disconnected(f"the server sent something outside {SUBPROTOCOL}: {problem!r}")
        except ClientError as problem:
            ending = problem
        for _, reply in self._waiting.values():
            if not reply.done():
                reply.set_result(ending)
        return ending

    def _receive(self, fields: Fields) -> None:
        if fields["type"] not in ("ok", "error"):
            if push := read_push(fields):
                self._listener(push)
        elif fields.get("id") in self._waiting:
            shape, reply = self._waiting[fields["id"]]
            ok = fields["type"] == "ok"
            outcome = msgspec.convert(fields, shape) if ok else read_error(fields)
            if isinstance(outcome, Ok):
                self._listener(outcome)
            elif outcome.limit == "messages_per_second":
                self._pace.slow_to((outcome.retry_ms or 0) / 1000)
            del self._waiting[fields["id"]]
            if not reply.done():
                reply.set_result(outcome)
        elif fields["type"] == "error":
            self._retry_ms = read_error(fields).retry_ms or 0
