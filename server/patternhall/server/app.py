"""The whole server without its edges: give it a clock, a store and randomness, and it runs.

`adapters` supplies the real ones, and the simulator fakes.
"""

from collections.abc import Coroutine
from random import Random
from typing import Any

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.replies import Close, Reviewed
from patternhall.server.base import logs
from patternhall.server.base.clock import Clock
from patternhall.server.base.limits import Rates, over_limit
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.settings import Settings
from patternhall.server.jobs import JobQueue, no_worker
from patternhall.server.lobby.lobby import Lobby
from patternhall.server.lobby.matchmaker import Matchmaker
from patternhall.server.players.notices import Notice
from patternhall.server.retention import Pruner
from patternhall.server.rooms.registry import Directory
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import meta, rooms
from patternhall.server.store.interface import Store, write


class App:
    def __init__(
        self, settings: Settings, clock: Clock, store: Store, rng: Random, metrics: Metrics
    ) -> None:
        self.settings = settings.effective()
        self.clock, self.store, self.rng, self.metrics = clock, store, rng, metrics
        self.rates = Rates(self.settings, clock)
        self.jobs = JobQueue(clock, rng, metrics)
        self.connections = Connections(self)
        self.rooms = Directory(self)
        self.lobby = Lobby(clock)
        self.matchmaker = Matchmaker(self)
        self.pruner = Pruner(self)
        self.reviews: dict[str, Reviewed] = {}
        self.daily_secret = ""
        self.draining = False
        self.stopping = False
        self._add_gauges()

    async def start(self) -> None:
        """Connections may come once this returns. Rooms go on loading behind it."""
        candidate = self.rng.randbytes(32).hex()
        self.daily_secret = await write(self.store, lambda sql: meta.daily_secret(sql, candidate))
        await self.open_rooms()
        self.pruner.start()

    async def open_rooms(self) -> None:
        self.rooms.wake(await self.store.read(rooms.awake))

    def drain(self, draining: bool) -> None:
        """Take no new games, and let the running ones finish."""
        self.draining = draining or self.stopping

    def stop_work(self) -> None:
        """Start no more commits. Those under way are still acknowledged."""
        self.stopping = self.draining = True
        self.rooms.stop()
        self.pruner.alarm.cancel()

    async def leave(self) -> None:
        """Call when the last commits are done. A node then passes its rooms on."""

    def say_goodbye(self) -> None:
        for session in self.connections:
            session.close(Close.RESTART, "the server is restarting: come back")

    def not_ready(self) -> str | None:
        """Why a load balancer should send nobody here."""
        if self.draining:
            return "stopping" if self.stopping else "draining"
        if not self.store.healthy:
            return "the store is unavailable"
        return "loading rooms" if self.rooms.recovering else None

    def tell(self, notice: Notice) -> None:
        self.connections.hear(notice)

    async def ask_nodes(self, command: bytes) -> dict[str, list[dict[str, object]] | None]:
        """In a cluster, each node's answer to one of the operator's questions."""
        return {}

    def admit_aid(self, player_id: str, cost: int = 1) -> None:
        """Raises Refusal unless a worker may be troubled for this player."""
        if self.jobs.lag * 1000 > self.settings.ai_lag_ms:
            raise over_limit(self.settings, "ai_lag_ms")
        if not self.jobs.takes_aids:
            raise no_worker()
        self.rates.aids.spend(player_id, cost)

    def spawn(self, work: Coroutine[Deferred[Any], Any, None]) -> None:
        """Run a coroutine that nobody awaits, up to its first wait."""
        Deferred.fromCoroutine(work).addErrback(self._report_failure)

    def as_refusal(self, problem: object, **context: object) -> Refusal:
        """What to tell the client of an exception. Any but a Refusal is a bug of ours."""
        if isinstance(problem, Refusal):
            return problem
        assert isinstance(problem, BaseException)
        self.report_bug(problem, **context)
        return unavailable("the server made a mistake")

    def report_bug(self, bug: BaseException, **context: object) -> None:
        self.metrics.bugs.inc()
        logs.error("internal error", bug, **context)

    def _report_failure(self, failure: Failure) -> None:
        assert failure.value is not None
        self.report_bug(failure.value)

    def _add_gauges(self) -> None:
        gauge = self.metrics.gauge
        gauge("ready", "1 when /readyz says so.", lambda: self.not_ready() is None)
        gauge("connections", "Open WebSocket connections.", lambda: len(self.connections))
        gauge("connections_limit", "The most that are allowed.", lambda: self.settings.connections)
        gauge("rooms", "Rooms in memory.", lambda: len(self.rooms))
        gauge("lobby_rooms", "Rooms listed in the lobby.", lambda: len(self.lobby))
        gauge("lobby_viewers", "Connections that follow the lobby.", lambda: self.lobby.viewers)
        gauge("queued_players", "Players waiting for a quick match.", lambda: len(self.matchmaker))
        gauge("ai_queue_depth", "Jobs waiting for a worker.", lambda: self.jobs.depth)
        gauge("ai_jobs_running", "Jobs that a worker has.", lambda: self.jobs.running)
        gauge("ai_workers", "Workers that are up.", lambda: self.jobs.workers)
        gauge(
            "store_healthy", "0 from a failed commit until a good one.", lambda: self.store.healthy
        )
        gauge("store_lag_seconds", "Age of the oldest unfinished commit.", lambda: self.store.lag)
