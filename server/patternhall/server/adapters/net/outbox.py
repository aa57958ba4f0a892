"""A socket's output: gathered for one turn of the reactor, written at once, and bounded.

Twisted's own `write` waits for the next poll, which costs two `epoll_ctl` calls a message. While
its buffer is empty we can write straight to the socket. Only we fill that buffer, and Twisted tells
a pull producer each time that it has emptied.
"""

from collections.abc import Callable
from typing import Any

from patternhall.server.adapters.net.fastpath import USUAL_HEADERS, binary_header
from patternhall.server.adapters.process.reactor_clock import Reactor


class Flusher:
    """Flushes each outbox that has something, in the order in which they were first written to."""

    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._waiting: list[Outbox] = []

    def add(self, outbox: "Outbox") -> None:
        if not self._waiting:
            self._reactor.callLater(0, self._flush)
        self._waiting.append(outbox)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for outbox in waiting:
            outbox.flush()


class Outbox:
    """A socket's output, and its transport's pull producer.

    All that is sent on the socket must come through here.
    """

    __slots__ = (
        "_backed_up",
        "_behind",
        "_flusher",
        "_limit",
        "_overflow",
        "_pieces",
        "_socket",
        "_transport",
        "sealed",
    )

    def __init__(
        self, transport: Any, flusher: Flusher, limit: int, overflow: Callable[[], None]
    ) -> None:
        self._transport, self._socket, self._flusher = transport, transport.getHandle(), flusher
        self._limit, self._overflow = limit, overflow
        self._pieces: list[bytes] = []
        self._backed_up = False
        self._behind = 0
        self.sealed = False
        """No message may follow a close frame."""
        transport.unregisterProducer()  # It was twisted.web's.
        transport.registerProducer(self, False)

    def send(self, message: bytes, /) -> None:
        """Queue a message in a binary frame."""
        if not self.sealed:
            if not self._pieces:
                self._flusher.add(self)
            size = len(message)
            header = USUAL_HEADERS[size] if size < len(USUAL_HEADERS) else binary_header(size)
            self._pieces += header, message

    def write(self, data: bytes) -> None:
        if not self._pieces:
            self._flusher.add(self)
        self._pieces.append(data)

    def flush(self) -> None:
        data, self._pieces = b"".join(self._pieces), []
        if not data:
            return
        if not self._backed_up:
            try:
                sent = self._socket.send(data)
            except OSError:
                sent = 0  # Twisted meets a real error again, and closes the connection.
            if sent == len(data):
                return
            data = data[sent:]
        if not self._transport.connected:
            return
        if self._backed_up and self._behind > self._limit:
            self._overflow()
            return
        self._behind += len(data)
        self._backed_up = True
        self._transport.write(data)

    def close(self) -> None:
        """Take no more output, because the connection is lost.

        Its owner can then be freed without the cycle collector.
        """
        self.sealed, self._overflow = True, lambda: None

    def resumeProducing(self) -> None:
        self._backed_up, self._behind = False, 0

    def stopProducing(self) -> None:
        self._backed_up = True
