"""A `Bus` on Redis's publish and subscribe. It stores no key, so Redis has nothing to lose."""

from collections.abc import Sequence
from contextlib import suppress
from secrets import token_hex
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import txredisapi
from twisted.internet import defer, endpoints, task
from twisted.internet.defer import Deferred

from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.base import logs
from patternhall.server.cluster.bus import Listener

CONNECT_SECONDS = 3.0
RETRY_SECONDS = 0.25
ECHO_SECONDS = 0.5
MISSED_ECHOES = 6
"""Then Redis counts as hung. This also bounds what can pile up unsent."""


class Address(NamedTuple):
    host: str
    port: int
    tls: bool
    login: tuple[str, ...]
    prefix: str
    """Channels ignore Redis's database number, so it goes into their names."""


def read_url(url: str) -> Address:
    """Read a Redis URL. No message may quote the URL, which may hold a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        number = int(parts.path.strip("/") or 0)
        plain = not parts.query and not parts.fragment
        if parts.scheme in ("redis", "rediss") and parts.hostname and plain:
            login = tuple(unquote(word) for word in (parts.username, parts.password) if word)
            tls = parts.scheme == "rediss"
            return Address(parts.hostname, parts.port or 6379, tls, login, f"patternhall:{number}:")
    raise CannotStart(
        "--redis must look like redis://:PASSWORD@HOST:6379/0 (rediss:// for TLS), "
        "with any /, ?, #, [ or ] in the password written as %2F, %3F, %23, %5B or %5D"
    )


class RedisBus:
    """A `Bus` on two Redis connections, one to speak and one to listen.

    They are up together or not at all.
    """

    def __init__(self, reactor: Reactor, url: str) -> None:
        self._reactor, self._address = reactor, read_url(url)
        self.where = f"{self._address.host}:{self._address.port}"
        self.up = False
        self._echo = f"echo:{token_hex(8)}"
        self._missed = 0
        self._lines: list[Any] = []
        self._closed = False

    async def open(self, channels: Sequence[str], listener: Listener) -> None:
        self._channels, self._listener = [*channels, self._echo], listener
        if cause := await self._connect():
            raise CannotStart(f"cannot use Redis at {self.where}: {cause}")
        defer.ensureDeferred(self._watch())

    def publish(self, channel: str, message: bytes) -> None:
        if self.up and self._lines[0].connected:
            sent = self._lines[0].publish(self._address.prefix + channel, message)
            sent.addErrback(lambda failure: self._drop(failure.getErrorMessage()))

    def close(self) -> None:
        self._closed, self.up = True, False
        for line in self._lines:
            line.transport.loseConnection()

    async def _watch(self) -> None:
        while not self._closed:
            await task.deferLater(self._reactor, ECHO_SECONDS if self.up else RETRY_SECONDS)
            if self.up and self._missed < MISSED_ECHOES:
                self._missed += 1
                self.publish(self._echo, b"")
            elif self.up:
                self._drop("it does not answer")
            elif not self._closed and not await self._connect():
                logs.info("Redis is back")

    async def _connect(self) -> str | None:
        """Connect to Redis, and give the reason if that fails."""
        try:
            await defer.ensureDeferred(self._dial()).addTimeout(CONNECT_SECONDS, self._reactor)
        except Exception as problem:
            self._drop("")
            if isinstance(problem, defer.TimeoutError | defer.CancelledError):
                return "it does not answer"
            if isinstance(problem, txredisapi.ConnectionError):
                return "it hung up: check whether it uses TLS, and that SSL_CERT_FILE trusts it"
            return " ".join(str(problem).split())
        self.up, self._missed = not self._closed, 0
        self._listener.bus_changed()
        return None

    async def _dial(self) -> None:
        host, port, tls, login, prefix = self._address
        endpoint: Any = endpoints.HostnameEndpoint(self._reactor, host, port)
        if tls:
            from twisted.internet.ssl import optionsForClientTLS

            endpoint = endpoints.wrapClientTLS(optionsForClientTLS(host), endpoint)
        for kind in (txredisapi.RedisProtocol, txredisapi.SubscriberProtocol):
            line = kind(charset=None, convertNumbers=False)
            line.messageReceived = self._received
            connected: Deferred[Any] = endpoints.connectProtocol(endpoint, line)
            await connected
            self._lines.append(line)
            line.transport.setTcpNoDelay(True)
            line.whenDisconnected().addCallback(self._hung_up)
            if login:
                await line.execute_command("AUTH", *login)
        for channel in self._channels:
            await line.subscribe(prefix + channel)
        await self._lines[0].publish(prefix + self._echo, b"")  # Is this user allowed to?

    def _received(self, _: object, channel: bytes, message: bytes) -> None:
        self._missed = 0
        if message and self.up:
            self._listener.hear(message)

    def _hung_up(self, line: object) -> None:
        if line in self._lines:
            self._drop("the connection was lost")

    def _drop(self, cause: str) -> None:
        lines, self._lines = self._lines, []
        for line in lines:
            line.transport.abortConnection()
        if self.up:
            self.up = False
            logs.warning("Redis is unavailable", cause=cause)
            self._listener.bus_changed()
