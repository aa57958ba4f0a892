"""The `Context` that every part of the server is given."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.server.base import logs
from patternhall.server.base.calendar_clock import CalendarClock
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.settings import Settings
from patternhall.server.limits.rates import Rates
from patternhall.server.lookups import Lookups
from patternhall.server.store.interface import Store


class Lifecycle:
    """Whether the server is serving, draining or stopping.

    It can go back from draining to serving, but not from stopping.
    """

    def __init__(self) -> None:
        self.state: Literal["serving", "draining", "stopping"] = "serving"

    @property
    def takes_games(self) -> bool:
        return self.state == "serving"

    @property
    def stopping(self) -> bool:
        return self.state == "stopping"

    def drain(self, draining: bool) -> None:
        if not self.stopping:
            self.state = "draining" if draining else "serving"

    def stop(self) -> None:
        self.state = "stopping"


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    clock: CalendarClock
    store: Store
    rng: Random
    metrics: Metrics
    rates: Rates
    lookups: Lookups
    lifecycle: Lifecycle
    on_bug: Callable[[BaseException], None] | None
    """For tests: takes the place of the log."""

    @property
    def calendar(self) -> CalendarClock:
        """The clock, as that which knows how old a stored time is."""
        return self.clock

    def spawn(self, work: Coroutine[Deferred[Any], Any, None]) -> None:
        """Run a coroutine that nobody awaits, up to its first wait."""
        Deferred.fromCoroutine(work).addErrback(self._report_failure)

    def as_refusal(self, problem: object, **details: object) -> Refusal:
        """What to tell the client of an exception. Any but a Refusal is a bug of ours."""
        if isinstance(problem, Refusal):
            return problem
        assert isinstance(problem, BaseException)
        self.report_bug(problem, **details)
        return unavailable("the server made a mistake")

    def report_bug(self, bug: BaseException, **details: object) -> None:
        self.metrics.bugs.inc()
        if self.on_bug:
            self.on_bug(bug)
        else:
            logs.error("internal error", bug, **details)

    def _report_failure(self, failure: Failure) -> None:
        assert failure.value is not None
        self.report_bug(failure.value)
