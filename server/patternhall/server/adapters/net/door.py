"""The front door: bounds on TCP connections, and on the time and size of HTTP requests.

The limits on connections proper apply to WebSockets, where a refusal can be put in words. The
bounds here lie somewhat above those, and keep all sockets together below the descriptor limit.
Well before a bound is reached, each new socket has a kept-alive one that is idle closed.
"""

import resource
from collections import Counter
from http import HTTPStatus
from typing import Any

from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from twisted.web import http, server
from twisted.web.resource import IResource

from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.base.addresses import Proxies
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.settings import Settings
from patternhall.server.limits.rates import over_limit

OWN_DESCRIPTORS = 128
HTTP_SOCKETS = 256
SOCKETS_PER_CONNECTION = 7
"""From one address: a browser opens six while it loads the page, and then its WebSocket."""
IDLE_SECONDS = 60


def most_connections(wanted: int, workers: int, watchable: float) -> int:
    """Raise the descriptor limit as far as is needed and allowed, and say how many then fit."""
    reserve = OWN_DESCRIPTORS + 3 * workers + HTTP_SOCKETS
    wanted = int(min(wanted, watchable - reserve))
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + reserve if hard == resource.RLIM_INFINITY else min(wanted + reserve, hard)
    if 0 <= soft < needed:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        except (ValueError, OSError):
            needed = soft
    return max(needed - reserve, 1)


class Door:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.settings, self.metrics = settings, metrics
        self.proxies = Proxies(settings.trusted_proxies)
        self._addresses: dict[object, str] = {}
        self._counts: Counter[str] = Counter()
        self._idle: dict[object, http.HTTPChannel] = {}
        """Between two requests, by transport, the longest first."""
        self._idle_at: dict[str, dict[object, http.HTTPChannel]] = {}

    @property
    def full(self) -> bool:
        return len(self._addresses) >= self.settings.connections + HTTP_SOCKETS

    def enter(self, transport: Any) -> bool:
        """Count a socket until it leaves. False if its address has too many."""
        peer = transport.getPeer().host
        address = self._addresses[transport] = self.proxies.client(peer)
        self._counts[address] += 1
        most = self.settings.connections_per_address * SOCKETS_PER_CONNECTION + 16
        trusted = self.proxies.trusts(peer)
        if self._counts[address] > most // 2 and not trusted and address in self._idle_at:
            self._close_first(self._idle_at[address])
        elif len(self._addresses) > self.settings.connections + HTTP_SOCKETS // 2 and self._idle:
            self._close_first(self._idle)
        return self._counts[address] <= most or trusted

    def mark_idle(self, transport: object, channel: http.HTTPChannel) -> None:
        if (address := self._addresses.get(transport)) is not None:
            self._idle[transport] = self._idle_at.setdefault(address, {})[transport] = channel

    def mark_busy(self, transport: object) -> None:
        if transport in self._idle:
            address = self._addresses[transport]
            del self._idle[transport], self._idle_at[address][transport]
            if not self._idle_at[address]:
                del self._idle_at[address]

    def _close_first(self, idle: dict[object, http.HTTPChannel]) -> None:
        """Close the connection that has been idle longest.

        It counts until its last answer is sent. A browser that wanted it opens another.
        """
        transport, channel = next(iter(idle.items()))
        self.mark_busy(transport)
        channel.loseConnection()

    def leave(self, transport: object) -> None:
        self.mark_busy(transport)
        if (address := self._addresses.pop(transport, None)) is not None:
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]


class Channel(http.HTTPChannel):
    """One HTTP connection. Each request must be whole within a time that no dripping resets."""

    site: Any
    transport: Any
    _deadline: Any = None
    _answering = _unread = _refused = False

    def connectionMade(self) -> None:
        super().connectionMade()
        self.transport.setTcpNoDelay(True)
        if self.site.door.enter(self.transport):
            self._start_deadline()
        else:
            self.refuse(429, "connections_per_address")

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.stop_timers()
        self.site.door.leave(self.transport)
        super().connectionLost(reason)

    def dataReceived(self, data: bytes) -> None:
        if not self._refused:
            self.site.door.mark_busy(self.transport)
            self._start_deadline()
            super().dataReceived(data)

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # A Content-Length with more digits than `int` reads.
            self.refuse(413, "http_body_bytes")
            return False

    def allContentReceived(self) -> None:
        self.stop_timers()
        self.site.door.mark_busy(self.transport)
        if self._unread:
            # Twisted would pile up the answers to a client that keeps asking and never reads.
            self.refuse(429, "send_buffer_bytes")
        elif not self._refused:
            self._answering = True
            super().allContentReceived()

    def requestDone(self, request: Any) -> None:
        self._answering = False
        self.setTimeout(IDLE_SECONDS)
        self.site.door.mark_idle(self.transport, self)
        super().requestDone(request)

    def pauseProducing(self) -> None:
        self._unread = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._unread = False
        super().resumeProducing()

    def stop_timers(self) -> None:
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        self._deadline = None
        self.setTimeout(None)

    def refuse(self, status: int, limit: str) -> None:
        if self._refused:
            return
        self._refused = True
        door: Door = self.site.door
        door.metrics.limit_hits[limit].inc()
        body = over_limit(door.settings, limit).error.message.encode() + b"\n"
        phrase = HTTPStatus(status).phrase.encode()
        self.transport.write(
            b"HTTP/1.1 %d %s\r\nConnection: close\r\nRetry-After: 5\r\nContent-Type: text/plain\r\n"
            b"Access-Control-Allow-Origin: *\r\nAccess-Control-Expose-Headers: Retry-After\r\n"
            b"Content-Length: %d\r\n\r\n%s" % (status, phrase, len(body), body)
        )
        self.loseConnection()
        self.site.reactor.callLater(1, self.transport.abortConnection)

    def _start_deadline(self) -> None:
        if self._deadline is None and not self._answering:
            seconds = self.site.door.settings.handshake_seconds
            self._deadline = self.site.reactor.callLater(
                seconds, self.refuse, 408, "handshake_seconds"
            )


class BoundedRequest(server.Request):
    channel: Any
    _received = 0

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)  # No route has a use for a body, so none is kept.
        self._check(self._received)

    def _check(self, size: int) -> None:
        if size > self.channel.site.door.settings.http_body_bytes:
            self.channel.refuse(413, "http_body_bytes")


class GuardedSite(server.Site):
    protocol = Channel  # type: ignore[assignment]
    noisy = False

    def __init__(self, reactor: Reactor, root: IResource, door: Door) -> None:
        super().__init__(root, requestFactory=BoundedRequest, reactor=reactor, timeout=None)
        self.door = door

    def buildProtocol(self, addr: Any) -> Any:
        """Take a connection, or close it at once if the door is full.

        An answer would hold a descriptor until it is sent.
        """
        if self.door.full:
            self.door.metrics.limit_hits["connections"].inc()
            return None
        return super().buildProtocol(addr)

    def log(self, request: object) -> None:
        """Log nothing, since an access log would hold room codes, which are secrets."""
