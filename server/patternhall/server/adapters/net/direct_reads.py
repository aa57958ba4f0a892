"""Reading game sockets straight from the reactor's poll, on Linux.

Twisted's own way there is four calls deep, through objects that a busy server has long lost from
the processor's cache. Only plain data takes the short way: ends, errors and writing are Twisted's.
"""

import select
import sys
from collections.abc import Callable
from typing import Any

from twisted.python import log

from patternhall.server.adapters.process.reactor_clock import Reactor

READ_BYTES = 8192
"""At a time, so that one flooding client cannot hold the reactor for long."""


class DirectReads:
    def __init__(self, reactor: Reactor) -> None:
        self._reactor = reactor
        self._readers: dict[int, tuple[Callable[[int], bytes], Callable[[bytes], None]]] = {}
        if sys.platform == "linux":
            reactor.doIteration = self._poll

    def add(self, transport: Any, receive: Callable[[bytes], None]) -> int:
        """Read a transport for `receive`, and give the number by which to `discard` it."""
        transport.bufferSize = READ_BYTES
        descriptor: int = transport.fileno()
        self._readers[descriptor] = transport.getHandle().recv, receive
        return descriptor

    def discard(self, descriptor: int) -> None:
        self._readers.pop(descriptor, None)

    def _poll(self, seconds: float | None) -> None:
        reactor, readers = self._reactor, self._readers
        watched = reactor._selectables
        for descriptor, event in reactor._poller.poll(seconds, len(watched)):
            if descriptor not in watched:  # An earlier event has closed it.
                continue
            if event == select.EPOLLIN and descriptor in readers:
                read, receive = readers[descriptor]
                try:
                    data = read(READ_BYTES)
                except OSError:
                    data = b""
                if data:
                    try:
                        receive(data)
                    except Exception:
                        log.err()
                        self._abort(descriptor)
                    continue
            try:
                reactor._doReadOrWrite(watched[descriptor], descriptor, event)
            except Exception:
                log.err()

    def _abort(self, descriptor: int) -> None:
        if transport := self._reactor._selectables.get(descriptor):
            transport.abortConnection()
