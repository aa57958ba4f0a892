"""Autobahn's WebSocket, adapted to a `Session`: the handshake, frame limits, pings and closing."""

import os
import re
import socket
import time
from collections import deque
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.protocol import connectionDone
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure

from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Close
from patternhall.protocol.values import SUBPROTOCOL
from patternhall.server.adapters.net import arrivals
from patternhall.server.adapters.net.door import Door
from patternhall.server.adapters.net.fastpath import FastPathProtocol, ping_frame
from patternhall.server.adapters.net.outbox import Flusher, Outbox
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.adapters.process.tick import Tick
from patternhall.server.app import App
from patternhall.server.base import logs
from patternhall.server.sessions.session import Session

PING_SECONDS = 10.0
SILENT_PINGS = 3
"""Unanswered in a row, with nothing else heard, before the peer counts as gone."""
SLICES = 400
"""Sockets are pinged a slice at a time, so that no turn of the reactor is long."""
CLOSE_SECONDS = 3
READ_BYTES = 8192
"""At a time, so that one flooding client cannot hold the reactor for long."""
KERNEL_BUFFER_BYTES = 128 * 1024
"""Left alone, Linux lets a client that does not read pin 4 MiB."""
ORIGIN_LOG_SECONDS = 60
_ORIGIN = re.compile(r"https?://[\w.:\[\]-]{1,260}", re.ASCII)


class GameSocket(FastPathProtocol):
    """The `Socket` of a session, on Autobahn's WebSocket."""

    CONFIG_ATTRS: Any = ()
    """We copy the factory's options ourselves. Autobahn would pretty-print them for a log that is
    off, which is a quarter of a connection's cost."""
    factory: Any
    transport: Any
    session: Session | None = None
    _timing = False
    _arrived: float | None = None

    def connectionMade(self) -> None:
        factory: GameSockets = self.factory
        vars(self).update(factory.options)
        self._app = factory.app
        self._ping: tuple[bytes, float] | None = None
        self._silent_pings = 0
        self._size = self._fragments = 0
        limit = factory.app.context.settings.send_buffer_bytes
        self._outbox = Outbox(self.transport, factory.flusher, limit, self._cut_off)
        self.send = self._outbox.send
        self.transport.getHandle().setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES
        )
        self.transport.bufferSize = READ_BYTES
        self._slice = factory.enrol(self)
        super().connectionMade()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._slice.discard(self)
        self._outbox.close()
        vars(self.transport).pop("doRead", None)
        self.factory.door.leave(self.transport)
        super().connectionLost(reason)
        self.is_closed.addBoth(lambda _: None)  # Its result is this socket, which makes a cycle.
        self._end_session()

    def onConnect(self, request: ConnectionRequest) -> str | None:
        origin, allowed = request.headers.get("origin"), self.factory.origins
        if origin is not None and allowed and origin.lower() not in allowed:
            self.factory.log_refused(origin)
            raise ConnectionDeny(403, "this origin is not in the server's allowed_origins")
        if request.protocols and SUBPROTOCOL not in request.protocols:
            raise ConnectionDeny(400, f"offer the subprotocol {SUBPROTOCOL}, or none")
        forwarded_for = request.headers.get("x-forwarded-for", "")
        peer = self.transport.getPeer().host
        self._address, forwards = self.factory.door.proxies.trace(peer, forwarded_for)
        if forwards:
            self.factory.app.untrusted_proxies.notice(self._address)
        return SUBPROTOCOL if request.protocols else None

    def onOpen(self) -> None:
        # Autobahn would keep the handshake, a few KiB, for as long as the connection lasts.
        self.http_request_data, self.http_response_data = b"", ""
        self.http_headers = {}
        self.session = self._app.connect(self, self._address)
        if self.session:
            self.beat()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self._silent_pings = 0
        self.factory.tick.senders.add(id(self))
        session = self.session
        if session and isBinary:
            session.receive(payload, self._arrived)
            if session.timed and not self._timing and not session.gone:
                self._time_arrivals()
        elif session:
            session.other_frame()
            session.refuse(None, Refusal("malformed", "send msgpack in a binary frame, not text"))

    def onMessageBegin(self, isBinary: bool) -> None:
        self._size = self._fragments = 0
        super().onMessageBegin(isBinary)

    def onMessageFrameBegin(self, length: int) -> None:
        # Autobahn's own size limit would also bind what we send, and misses empty fragments.
        super().onMessageFrameBegin(length)
        self._size += length
        self._fragments += 1
        most = self._app.context.settings.message_bytes
        if self.session and max(self._size, self._fragments) > most:
            self._app.context.metrics.limit_hits["message_bytes"].inc()
            self.session.close(Close.TOO_BIG, f"over the limit message_bytes = {most}")
            self.session = None
        elif self.session and self._fragments > 1:
            self.session.other_frame()

    def onMessageFrameData(self, payload: bytes) -> None:
        if self.session:
            super().onMessageFrameData(payload)

    def onPing(self, payload: bytes) -> None:
        if self.session:
            self.session.other_frame()
        super().onPing(payload)

    def onPong(self, payload: bytes) -> None:
        self._silent_pings = 0
        if self.session is None:
            return
        if self._ping and payload == self._ping[0]:
            self.session.round_trip(time.monotonic() - self._ping[1])
            self._ping = None
        else:
            self.session.other_frame()

    def beat(self) -> None:
        self._silent_pings += 1
        if self._silent_pings > SILENT_PINGS:
            self.transport.abortConnection()
        elif not self._outbox.sealed:
            self._ping = os.urandom(4), time.monotonic()
            self._outbox.write(ping_frame(self._ping[0]))

    def close(self, code: Close, reason: str) -> None:
        # `sendClose` refuses the codes from 1001 to 1013.
        self.sendCloseFrame(code=int(code), reasonUtf8=reason.encode()[:123])

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self._outbox.write(data)

    def sendCloseFrame(
        self, code: int | None = None, reasonUtf8: bytes | None = None, isReply: bool = False
    ) -> None:
        if self.state == self.STATE_OPEN:
            self._outbox.sealed = True
            super().sendCloseFrame(code, reasonUtf8, isReply)
            # A peer that never reads is freed by nothing else.
            self.factory.reactor.callLater(CLOSE_SECONDS, self.transport.abortConnection)
            self.factory.reactor.callLater(0, self._end_session)

    def dropConnection(self, abort: bool = False) -> None:
        self._outbox.sealed = True
        self._outbox.flush()
        super().dropConnection(abort and not self.wasClean)

    def _time_arrivals(self) -> None:
        """From now on, ask the kernel before each read when its bytes arrived."""
        self._timing = True
        handle, read = self.transport.getHandle(), self.transport.doRead
        arrivals.stamp_arrivals(handle)

        def timed_read() -> object:
            self._arrived = arrivals.arrived_at(handle, time.monotonic(), READ_BYTES)
            return read()

        self.transport.doRead = timed_read

    def _end_session(self) -> None:
        session, self.session = self.session, None
        if session:
            session.lost()

    def _cut_off(self) -> None:
        if self.session:
            self._app.context.metrics.limit_hits["send_buffer_bytes"].inc()
            logs.info("cut off a client that does not read", address=self._address)
        self._end_session()
        self.transport.abortConnection()


class GameSockets(WebSocketServerFactory):
    protocol = GameSocket

    def __init__(self, reactor: Reactor, app: App, door: Door, tick: Tick) -> None:
        super().__init__(server="Patternhall", reactor=reactor)
        self.app, self.door, self.tick, self.flusher = app, door, tick, Flusher(reactor)
        self.origins = {
            origin.lower().rstrip("/") for origin in app.context.settings.allowed_origins
        }
        # The handshake has arrived whole before Autobahn sees it, and closing has our own timer.
        self.setProtocolOptions(
            webStatus=False,
            failByDrop=False,
            openHandshakeTimeout=0,
            closeHandshakeTimeout=0,
            allowNullOrigin=True,  # A page opened from a file. `onConnect` judges origins.
            tcpNoDelay=True,
        )
        self.options = {name: getattr(self, name) for name in WebSocketServerProtocol.CONFIG_ATTRS}
        self._slices: deque[set[GameSocket]] = deque(set() for _ in range(SLICES))
        self._enrolled = 0
        self._log_origin_at = 0.0
        pinging = LoopingCall.withCount(self._beat)
        pinging.clock = reactor
        pinging.start(PING_SECONDS / SLICES, now=False)

    @property
    def open_sockets(self) -> int:
        return sum(map(len, self._slices))

    def log_refused(self, origin: str) -> None:
        """Log a refused origin, but seldom: a page keeps trying, and anyone can send any origin."""
        if (now := self.app.context.clock.now()) >= self._log_origin_at:
            self._log_origin_at = now + ORIGIN_LOG_SECONDS
            logs.warning(
                "refused a page whose origin is not in allowed_origins",
                origin=origin if _ORIGIN.fullmatch(origin) else "other",
                allowed_origins=sorted(self.origins),
            )

    def enrol(self, game_socket: GameSocket) -> set[GameSocket]:
        """Add a socket to the round of pings.

        Sockets go evenly into its later half, since each is pinged as it opens.
        """
        self._enrolled += 1
        chosen = self._slices[-1 - self._enrolled % (SLICES // 2)]
        chosen.add(game_socket)
        return chosen

    def _beat(self, slices_due: int) -> None:
        """Ping the sockets whose turn has come.

        However long the server stood still, a socket gets one ping for it.
        """
        for _ in range(min(slices_due, SLICES)):
            self._slices.rotate(-1)
            for game_socket in list(self._slices[-1]):
                game_socket.beat()
