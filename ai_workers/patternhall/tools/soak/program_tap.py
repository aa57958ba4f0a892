"""Stands between the user's program and the server, and keeps the frames that pass."""

from http import HTTPStatus

from websockets import Request, Response, ServerConnection

from patternhall.tools.harness.proxy import Side, Tunnel
from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.transcript import MAX_FRAMES, Transcript, Way, encode
from patternhall.tools.traffic import read_frame

KEPT_BYTES = 1 << 14
"""Of one frame. No proper one is longer."""


class ProgramTap:
    """A `ProxyHandler` for one game."""

    def __init__(self, dialer: Dialer) -> None:
        self._dialer = dialer
        self.transcript = Transcript("your program")
        self.identity = Identity()
        """As whom it last said hello."""

    async def handshake(self, socket: ServerConnection, request: Request) -> Response | None:
        if self._dialer.down:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "everyone is cut off\n")
        self._dialer.track(socket.transport.abort, socket.connection_lost_waiter)
        return None

    async def frame(self, tunnel: Tunnel, sender: Side, data: bytes | str) -> None:
        await tunnel.forward(sender, data)
        raw = data.encode() if isinstance(data, str) else data
        self._keep(tunnel.number, "sent" if sender == "client" else "got", raw[:KEPT_BYTES])
        message = read_frame(data) if sender == "server" else None
        if message and message["type"] == "error" and (limit := message.get("limit")):
            self._dialer.refused(limit)
        elif message and message["type"] == "ok" and "token" in message:
            self.identity = Identity(message["token"])

    def note(self, connection: int, text: str) -> None:
        self._keep(connection, "note", encode({"type": text}))

    def _keep(self, connection: int, way: Way, data: bytes) -> None:
        if len(self.transcript.frames) < MAX_FRAMES:
            self.transcript.connections = connection
            self.transcript.add(way, data)
