"""Every metric, in a registry of our own. The names are part of the public surface."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, product
from math import inf
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.replies import Code, Error
from patternhall.protocol.values import REASONS
from patternhall.server.config.settings import LIMITS

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, inf)


class Histogram(Collector):
    """A histogram for the reactor's thread alone, and so without the library's two locks."""

    def __init__(self, name: str, text: str) -> None:
        self._name, self._text = name, text
        self._counts = [0] * len(SECONDS)
        self._sum = 0.0

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(SECONDS, seconds)] += 1
        self._sum += seconds

    def describe(self) -> Iterator[HistogramMetricFamily]:
        return self.collect()

    def collect(self) -> Iterator[HistogramMetricFamily]:
        bounds = map(floatToGoString, SECONDS)
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        yield HistogramMetricFamily(self._name, self._text, buckets, self._sum)


class Actions(Collector):
    """Counts actions by game, on the reactor's thread alone and so without a lock."""

    def __init__(self) -> None:
        self._counts = dict.fromkeys(GAMES, 0)

    def inc(self, game: str) -> None:
        self._counts[game] += 1

    def describe(self) -> Iterator[CounterMetricFamily]:
        return self.collect()

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily("patternhall_actions", "Actions stored.", labels=["game"])
        for game, count in self._counts.items():
            family.add_metric([game], count)
        yield family


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        count, time = self.counter, self._histogram

        self.actions = Actions()
        self.registry.register(self.actions)
        self.games_finished = count(
            "games_finished", "Games that began and ended.", "game", "reason"
        )
        for labels in product(GAMES, REASONS):
            self.games_finished.labels(*labels)  # A series that is born at 1 shows no increase.
        errors = count("errors", "Requests refused.", "code")
        self._errors = {code: errors.labels(code) for code in get_args(Code)}
        limits = count("limit_hits", "Times that a limit was enforced.", "limit")
        self.limit_hits = {name: limits.labels(name) for name in LIMITS}
        self.bugs = count("internal_errors", "Exceptions that nothing expected.")
        self.unreadable_rooms = count("unreadable_rooms", "Loads of a room whose log is damaged.")
        self.commit_failures = count("commit_failures", "Commits that failed.")
        self.pruned = count("pruned", "Old rows removed.", "kind")
        self.notifications = count("notifications", "Tries at a Web Push notification.", "outcome")
        for outcome in ("sent", "gone", "failed", "dropped"):
            self.notifications.labels(outcome)
        self.ai_retries = count("ai_retries", "Jobs given to a worker again.")
        self.ai_fallbacks = count("ai_fallbacks", "Moves played because no worker answered.")
        self.worker_restarts = count("worker_restarts", "Workers replaced.")

        self.action_seconds = time("action_latency", "From an action's arrival to its updates.")
        self.commit_seconds = time("commit", "Time of one group commit.")
        self.reactor_lag_seconds = time("reactor_lag", "Lateness of a timer set every 100 ms.")
        self.timer_lag_seconds = time("timer_lag", "Lateness of the game clocks that ran out.")
        self.ai_job_seconds = time("ai_job", "CPU time of one job, as its worker measured it.")
        self.ai_wait_seconds = time("ai_wait", "Time that a job waited for a worker.")

    def gauge(self, name: str, text: str, read: Callable[[], float]) -> None:
        """A value that is read when scraped, and so can never drift from the truth."""
        Gauge(f"patternhall_{name}", text, registry=self.registry).set_function(read)

    def counter(self, name: str, text: str, *labels: str) -> Counter:
        return Counter(f"patternhall_{name}", text, labels, registry=self.registry)

    def refused(self, error: Error) -> None:
        self._errors[error.code].inc()
        if error.limit:
            self.limit_hits[error.limit].inc()

    def _histogram(self, name: str, text: str) -> Histogram:
        histogram = Histogram(f"patternhall_{name}_seconds", text)
        self.registry.register(histogram)
        return histogram
