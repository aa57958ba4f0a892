"""Seeing the protocol: a proxy that prints what passes, and a socket to type requests into."""

import asyncio
import contextlib
import http.client
import itertools
import json
import re
import time
from collections.abc import AsyncIterator, Callable
from http import HTTPStatus
from urllib.parse import urlsplit

import msgpack
from websockets import ClientConnection, ConnectionClosed, Headers, Request, Response
from websockets.asyncio.server import ServerConnection

from patternhall.protocol.exchanges import REQUESTS
from patternhall.protocol.requests import RoomRequest
from patternhall.tools.harness.proxy import Side, Tunnel
from patternhall.tools.traffic import Message, describe, json_line, read_frame

MAX_PAGE_BYTES = 16 << 20
REPLY_SECONDS = 60
_FIELD = re.compile(r"\s*(\w+)=")
_ROOM_REQUESTS = {r.__struct_config__.tag for r in REQUESTS if issubclass(r, RoomRequest)}


class Tap:
    """Handles the proxy's frames for the tap.

    It passes pages on too, so that a browser can be watched.
    """

    def __init__(self, url: str, secrets: bool, write: Callable[[str], None]) -> None:
        self.url = url
        self._secrets = secrets
        self._write = write
        self._began = time.monotonic()

    def show(self, connection: int, sender: Side, data: bytes | str) -> None:
        self._line(connection, {"from": sender, **describe(data, self._secrets)})

    def note(self, connection: int, text: str) -> None:
        self._line(connection, {"note": text})

    async def frame(self, tunnel: Tunnel, sender: Side, data: bytes | str) -> None:
        self.show(tunnel.number, sender, data)
        await tunnel.forward(sender, data)

    async def handshake(self, socket: ServerConnection, request: Request) -> Response | None:
        # The server cannot see who is behind us, so no other site's page may use the tap.
        own = [f"http://{host}:{socket.local_address[1]}" for host in ("127.0.0.1", "localhost")]
        if any(origin not in own for origin in request.headers.get_all("Origin")):
            return socket.respond(HTTPStatus.FORBIDDEN, "the tap serves only its own pages\n")
        if request.path.partition("?")[0] == "/ws":
            return None
        try:
            return await asyncio.to_thread(self._page, request)
        except (OSError, ValueError, http.client.HTTPException) as problem:
            return socket.respond(HTTPStatus.BAD_GATEWAY, f"no answer from the server: {problem}\n")

    def _page(self, request: Request) -> Response:
        parts = urlsplit(self.url)
        kind = http.client.HTTPSConnection if parts.scheme == "wss" else http.client.HTTPConnection
        passed = {k: v for k, v in request.headers.raw_items() if k.lower() == "authorization"}
        with contextlib.closing(kind(parts.netloc, timeout=REPLY_SECONDS)) as server:
            server.request("GET", request.path, headers=passed)
            reply = server.getresponse()
            body = reply.read(MAX_PAGE_BYTES)
        headers = Headers({"Content-Length": str(len(body)), "Connection": "close"})
        for name in ("Content-Type", "Content-Security-Policy", "Location"):
            if value := reply.getheader(name):
                headers[name] = value
        return Response(reply.status, reply.reason, headers, body)

    def _line(self, connection: int, fields: Message) -> None:
        at_ms = round((time.monotonic() - self._began) * 1000)
        self._write(json_line({"ms": at_ms, "connection": connection, **fields}))


def read_request(line: str, update: Message) -> Message:
    """JSON as it is, or `TYPE name=value …` with the room and prompt of `update` as defaults."""
    if line.startswith("{"):
        return dict(json.loads(line))
    kind, _, rest = line.partition(" ")
    request: Message = {"type": kind}
    if kind in _ROOM_REQUESTS and update:
        request["room"] = update["room"]
    if kind == "act" and update.get("prompt"):
        request["prompt"] = update["prompt"]["number"]
    while rest.strip():
        named = _FIELD.match(rest)
        if named is None:
            raise ValueError(f"expected name=value at {rest.strip()[:20]!r}")
        rest = rest[named.end() :]
        if rest.startswith(("{", "[", '"')):
            value, end = json.JSONDecoder().raw_decode(rest)
        else:
            value = "" if rest[:1].isspace() or not rest else rest.split(maxsplit=1)[0]
            end = len(value)
            # A room's code can look like a number.
            if named[1] != "room" and re.fullmatch(r"true|false|null|0|-?[1-9][0-9]*", value):
                value = json.loads(value)
        request[named[1]], rest = value, rest[end:]
    return request


class Keyboard:
    """Sends typed lines on one socket, each after the answer to the one before."""

    def __init__(self, socket: ClientConnection, tap: Tap) -> None:
        self._socket = socket
        self._tap = tap
        self._ids = itertools.count(1)
        self._update: Message = {}
        self._answered = asyncio.Event()

    async def converse(self, lines: AsyncIterator[str]) -> bool:
        """True if the lines ended, and False if the server closed the socket first."""
        typing, reading = asyncio.create_task(self._type(lines)), asyncio.create_task(self._read())
        try:
            return await next(asyncio.as_completed([typing, reading]))
        finally:
            typing.cancel()
            reading.cancel()

    async def _type(self, lines: AsyncIterator[str]) -> bool:
        async for line in lines:
            if not line.strip():
                continue
            try:
                request = read_request(line.strip(), self._update)
                data = msgpack.packb({**request, "id": request.get("id", next(self._ids))})
            except (ValueError, OverflowError, RecursionError) as problem:
                self._tap.note(1, f"not sent: {problem}")
                continue
            self._answered.clear()
            self._tap.show(1, "client", data)
            with contextlib.suppress(ConnectionClosed):
                await self._socket.send(data)
            if request.get("id", 0) is not None:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._answered.wait(), REPLY_SECONDS)
            # The pong comes after the update that the request caused, which the next line may need.
            with contextlib.suppress(ConnectionClosed):
                await (await self._socket.ping())
        return True

    async def _read(self) -> bool:
        with contextlib.suppress(ConnectionClosed):
            async for data in self._socket:
                self._tap.show(1, "server", data)
                message = read_frame(data) or {}
                if message.get("type") == "update":
                    self._update = message
                elif message.get("type") in ("ok", "error"):
                    self._answered.set()
        code, reason = self._socket.close_code, self._socket.close_reason
        self._tap.note(1, f"the server's socket closed with {code} {reason}".strip())
        return False
