"""A socket's output: gathered for one turn of the reactor, written at once, and bounded.

Twisted's own `write` waits for the next poll, which costs two `epoll_ctl` calls a message. While
its buffer is empty we can write straight to the socket. Only we fill that buffer, and Twisted tells
a pull producer each time that it has emptied.
"""

from collections.abc import Callable
from typing import Any

from patternhall.server.adapters.reactor_clock import Reactor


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
    """The transport's pull producer. All that is sent on the socket must come through here."""

    __slots__ = (
        "_backed_up",
        "_behind",
        "_flusher",
        "_limit",
        "_overflow",
        "_pieces",
        "_transport",
    )

    def __init__(
        self, transport: Any, flusher: Flusher, limit: int, overflow: Callable[[], None]
    ) -> None:
        self._transport, self._flusher = transport, flusher
        self._limit, self._overflow = limit, overflow
        self._pieces: list[bytes] = []
        self._backed_up = False
        self._behind = 0
        transport.unregisterProducer()  # It was twisted.web's.
        transport.registerProducer(self, False)

    def write(self, data: bytes) -> None:
        if not self._pieces:
            self._flusher.add(self)
        self._pieces.append(data)

    def flush(self) -> None:
        data, transport = b"".join(self._pieces), self._transport
        self._pieces.clear()
        if not data or not transport.connected:
            return
        if not self._backed_up:
            sent = transport.writeSomeData(data)
            if sent == len(data):
                return
            # On an error, Twisted meets it again with the rest and closes the connection.
            data = data[sent:] if isinstance(sent, int) else data
        elif self._behind > self._limit:
            self._overflow()
            return
        self._behind += len(data)
        self._backed_up = True
        transport.write(data)

    def resumeProducing(self) -> None:
        self._backed_up, self._behind = False, 0

    def stopProducing(self) -> None:
        self._backed_up = True
