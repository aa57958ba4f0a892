"""The real clock, and the reactor that it runs on."""

import time
from collections.abc import Callable
from typing import Any

from twisted.python import log

from patternhall.server.clock import Timer
from patternhall.server.metrics import Metrics

LAG_PROBE_SECONDS = 0.1

Reactor = Any
"""Twisted's reactor is a module attribute with a dozen interfaces, and no one type."""


def monotonic_reactor() -> Reactor:
    """Twisted's timers follow the wall clock, which can be stepped. Call before any is set."""
    from twisted.internet import reactor

    installed: Reactor = reactor
    installed.seconds = time.monotonic
    log.callWithLogger = _call_plainly
    return installed


def _call_plainly(logger: object, func: Callable[..., object], *args: object) -> None:
    """Twisted builds a logging context around every read. We never use it, and it is not cheap."""
    try:
        func(*args)
    except Exception:
        log.err()


class ReactorClock:
    def __init__(self, reactor: Reactor, metrics: Metrics) -> None:
        self._reactor, self._metrics = reactor, metrics
        self.now = time.monotonic
        self._timers = 0
        metrics.gauge(
            "timers", "Pending timers of rooms, jobs and the lobby.", lambda: self._timers
        )
        self._probe_lag(self.now())

    def wall_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def call_at(self, when: float, call: Callable[[], None]) -> Timer:
        return _CountedTimer(self, max(0.0, when - self.now()), call)

    def _probe_lag(self, expected: float) -> None:
        now = self.now()
        self._metrics.reactor_lag_seconds.observe(max(0.0, now - expected))
        self._reactor.callLater(LAG_PROBE_SECONDS, self._probe_lag, now + LAG_PROBE_SECONDS)


class _CountedTimer:
    __slots__ = ("_call", "_clock")

    def __init__(self, clock: ReactorClock, delay: float, call: Callable[[], None]) -> None:
        self._clock = clock
        self._call = clock._reactor.callLater(delay, self._fire, call)
        clock._timers += 1

    def cancel(self) -> None:
        self._call.cancel()
        self._clock._timers -= 1

    def _fire(self, call: Callable[[], None]) -> None:
        self._clock._timers -= 1
        call()
