"""Posts to a push service with Twisted's HTTP client, and bounds the time and the reply."""

from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from typing import Any

from twisted.internet.endpoints import HostnameEndpoint, wrapClientTLS
from twisted.internet.ssl import optionsForClientTLS
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.web.client import URI, Agent, FileBodyProducer
from twisted.web.http_headers import Headers

from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.agenda.push.courier import NO_ANSWER, Answer
from patternhall.server.base import logs

PATIENCE_SECONDS = 10
MAX_REPLY_BYTES = 16_384

_tls_for = lru_cache(maxsize=64)(optionsForClientTLS)


class _Bounded(ProtocolWrapper):
    received = 0

    def dataReceived(self, data: bytes) -> None:
        self.received += len(data)
        if self.received > MAX_REPLY_BYTES:
            self.abortConnection()
        else:
            super().dataReceived(data)


class _Line:
    """The one connection of a post. An `Agent` takes it as its endpoint, and as their factory."""

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._connection: _Bounded | None = None

    def endpointForURI(self, uri: URI) -> "_Line":
        host = uri.host.decode()
        plain: Any = HostnameEndpoint(self._reactor, host, uri.port, PATIENCE_SECONDS)
        self._endpoint = wrapClientTLS(_tls_for(host), plain) if uri.scheme == b"https" else plain
        return self

    def connect(self, factory: Any) -> Any:
        bounding = WrappingFactory(factory)
        bounding.protocol, bounding.noisy = _Bounded, False
        return self._endpoint.connect(bounding).addCallback(self._connected)

    def close(self) -> None:
        if self._connection:
            self._connection.abortConnection()

    def _connected(self, connection: Any) -> Any:
        self._connection = connection
        return connection.wrappedProtocol


async def post(reactor: Reactor, endpoint: str, headers: Mapping[str, str], body: bytes) -> Answer:
    line = _Line(reactor)
    try:
        asked = Agent.usingEndpointFactory(reactor, line).request(
            b"POST",
            endpoint.encode(),
            Headers({name: [value] for name, value in headers.items()}),
            FileBodyProducer(BytesIO(body)),
        )
        response = await asked.addTimeout(PATIENCE_SECONDS, reactor)
        retry_after = response.headers.getRawHeaders(b"Retry-After", [b""])[0]
        return Answer(response.code, retry_after.decode("latin-1"))
    except Exception as problem:  # The endpoint is a secret, and its service can fail in any way.
        logs.debug("no answer from a push service", cause=type(problem).__name__)
        return Answer(NO_ANSWER)
    finally:
        line.close()
