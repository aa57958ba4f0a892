"""A WebSocket proxy on loopback that hands every frame to its owner, to watch or to tamper with."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from websockets import (
    ConnectionClosed,
    NegotiationError,
    Request,
    Response,
    Server,
    ServerConnection,
    Subprotocol,
    WebSocketException,
    serve,
)
from websockets.asyncio.connection import Connection
from websockets.frames import EXTERNAL_CLOSE_CODES, CloseCode

from patternhall.client.connection import open_socket
from patternhall.protocol.values import SUBPROTOCOL

Side = Literal["client", "server"]

QUIET = logging.Logger("quiet", logging.CRITICAL)
"""For `websockets`, which would log a traceback for each client that breaks off a handshake."""


class Tunnel(NamedTuple):
    """One client's socket, and the one that was opened to the server for it."""

    number: int
    client: Connection
    server: Connection

    async def forward(self, sender: Side, data: bytes | str | list[bytes]) -> None:
        """Send a frame on to the other side. A list goes as the fragments of one message."""
        with contextlib.suppress(ConnectionClosed):
            await (self.server if sender == "client" else self.client).send(data)

    def cut(self) -> None:
        """Ends the client's socket as a lost network does: with no close frame."""
        self.client.transport.close()


class ProxyHandler(Protocol):
    async def handshake(self, socket: ServerConnection, request: Request) -> Response | None:
        """Look at each HTTP request. None lets the handshake go on."""

    async def frame(self, tunnel: Tunnel, sender: Side, data: bytes | str) -> None:
        """Forwards a frame, or does not. The sender's next frame waits until this returns."""

    def note(self, connection: int, text: str) -> None:
        """Hears of sockets opening and closing."""


def choose_subprotocol(_: ServerConnection, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    if offered and SUBPROTOCOL not in offered:
        raise NegotiationError(f"offer the subprotocol {SUBPROTOCOL}, or none")
    return Subprotocol(SUBPROTOCOL) if offered else None


def address(listener: Server) -> str:
    return f"ws://127.0.0.1:{next(iter(listener.sockets)).getsockname()[1]}/ws"


def serve_proxy(url: str, handler: ProxyHandler, port: int = 0) -> Server:
    """Make a proxy, for `async with`, whose clients at `address(listener)` reach `url`."""
    numbers = itertools.count(1)

    async def attend(client: ServerConnection) -> None:
        number = next(numbers)
        try:
            server = await open_socket(url)
        except (OSError, ValueError, WebSocketException) as problem:
            handler.note(number, f"cannot reach {url}: {problem}")
            await client.close(CloseCode.BAD_GATEWAY, "the server behind the proxy is down")
            return
        handler.note(number, "opened")
        async with server:
            await _carry(Tunnel(number, client, server), handler)

    return serve(
        attend,
        "127.0.0.1",
        port,
        select_subprotocol=choose_subprotocol,
        process_request=handler.handshake,
        compression=None,
        ping_interval=None,
        close_timeout=2,
        logger=QUIET,
    )


async def _carry(tunnel: Tunnel, handler: ProxyHandler) -> None:
    async def pump(sender: Side, source: Connection) -> Side:
        with contextlib.suppress(ConnectionClosed):
            async for data in source:
                await handler.frame(tunnel, sender, data)
        return sender

    pumps = [
        asyncio.create_task(pump("client", tunnel.client)),
        asyncio.create_task(pump("server", tunnel.server)),
    ]
    try:
        side = await next(asyncio.as_completed(pumps))
    finally:
        for task in pumps:
            task.cancel()
    ended, other = (
        (tunnel.client, tunnel.server) if side == "client" else (tunnel.server, tunnel.client)
    )
    code, reason = ended.close_code or CloseCode.ABNORMAL_CLOSURE, ended.close_reason or ""
    handler.note(tunnel.number, f"the {side}'s socket closed with {code} {reason}".strip())
    if code in EXTERNAL_CLOSE_CODES or code >= 3000:
        await other.close(code, reason)
    else:
        other.transport.close()
