"""The real clock, and the reactor that it runs on."""

import time
from collections.abc import Callable
from contextlib import suppress
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import Any

from msgspec import Struct
from twisted.internet.error import ReactorAlreadyInstalledError
from twisted.internet.selectreactor import SelectReactor
from twisted.python import log
from twisted.python.runtime import platform

from patternhall.server.base.clock import Timer
from patternhall.server.base.metrics import Metrics
from patternhall.server.base.pulse import Pulse

LAG_PROBE_SECONDS = 0.1
SPARE_TIMERS = 1000
"""Cancelled ones stay in the heap until they outnumber the pending ones by this."""

Reactor = Any
"""Twisted's reactor is a module attribute with a dozen interfaces, and no one type."""


def monotonic_reactor() -> Reactor:
    """Put the reactor's timers on monotonic time, since the wall clock can be stepped.

    Call before any is set.
    """
    if platform.isMacOSX():  # Twisted would use `select` there, which ends at 1,024 sockets.
        with suppress(ImportError, ReactorAlreadyInstalledError):
            from twisted.internet import pollreactor

            pollreactor.install()
    from twisted.internet import reactor

    installed: Reactor = reactor
    installed.seconds = time.monotonic
    log.callWithLogger = _call_plainly
    return installed


def most_descriptors(reactor: Reactor) -> float:
    """How many descriptors the reactor can watch."""
    return 1024 if isinstance(reactor, SelectReactor) else inf


def _call_plainly(logger: object, func: Callable[..., object], *args: object) -> None:
    """Call a function without the logging context that Twisted builds around every read.

    We never use it, and it is not cheap.
    """
    try:
        func(*args)
    except Exception:
        log.err()


class ReactorClock:
    """The real `Clock`, which keeps its timers in a heap of its own, behind one of the reactor's.

    The reactor orders its timers in Python, so with thousands there, each of the `callLater(0)`
    that a move needs would take dozens of calls.
    """

    def __init__(self, reactor: Reactor, metrics: Metrics) -> None:
        self._reactor, self._metrics = reactor, metrics
        self.now = time.monotonic
        self.pulse = Pulse()
        self._heap: list[_Timer] = []
        self._numbers = count()
        self._pending = 0
        self._wake_at = inf
        self._waker: Any = None
        self.ticking = False
        """Whether a `Tick` calls `ring`. If not, a timer of the reactor does."""
        metrics.gauge(
            "timers", "Pending timers of rooms, jobs and the lobby.", lambda: self._pending
        )
        reactor.callLater(0, lambda: self._probe_lag(self.now()))

    def wall_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def call_at(self, when: float, call: Callable[[], None]) -> Timer:
        if len(self._heap) > 2 * self._pending + SPARE_TIMERS:
            self._heap = [timer for timer in self._heap if timer.call]
            heapify(self._heap)
        timer = _Timer(when, next(self._numbers), call, self)
        heappush(self._heap, timer)
        self._pending += 1
        self._wake_by(when)
        return timer

    def _wake_by(self, when: float) -> None:
        if when < self._wake_at and not self.ticking:
            if self._waker:
                self._waker.cancel()
            self._wake_at = when
            self._waker = self._reactor.callLater(max(0.0, when - self.now()), self.ring)

    def ring(self) -> None:
        """Run the timers that are due.

        A timer that is set meanwhile waits for the next turn, so sockets are read between.
        """
        now, due = self.now(), []
        if now > self.pulse.late_at:
            self.pulse.beat(now)
        while self._heap and (self._heap[0].when <= now or not self._heap[0].call):
            due.append(heappop(self._heap))
        if self._waker and self._waker.active():
            self._waker.cancel()
        self._wake_at, self._waker = inf, None
        if self._heap:
            self._wake_by(self._heap[0].when)
        for timer in due:
            if call := timer.call:
                timer.cancel()
                _call_plainly(None, call)

    def _probe_lag(self, expected: float) -> None:
        now = self.now()
        self.pulse.beat(now)
        self._metrics.reactor_lag_seconds.observe(max(0.0, now - expected))
        self._reactor.callLater(LAG_PROBE_SECONDS, self._probe_lag, now + LAG_PROBE_SECONDS)


class _Timer(Struct, order=True):
    when: float
    number: int
    """Unique, so that timers of one moment ring in the order in which they were set."""
    call: Callable[[], None] | None
    clock: ReactorClock

    def cancel(self) -> None:
        if self.call:
            self.call = None
            self.clock._pending -= 1
