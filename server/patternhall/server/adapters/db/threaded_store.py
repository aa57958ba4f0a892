"""A `Store` on any blocking database driver: one thread writes, and others read.

One commit is under way at a time. What arrives meanwhile forms the next, so the busier the
server, the more changes share each sync of the disk.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, Protocol

from twisted.internet.defer import Deferred, succeed

from patternhall.protocol.errors import unavailable
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.base import logs
from patternhall.server.base.metrics import Metrics
from patternhall.server.store import meta
from patternhall.server.store.interface import READERS, Change, Sql, T, Work, settle

MAX_WAITING = 100_000
MAX_GROUP = 2000
PROBE_SECONDS = 1.0
CLOSE_SECONDS = 0.3


class CannotStart(Exception):
    """A reason not to run, in one line for the host."""


class Database(Protocol):
    def is_outage(self, problem: object) -> bool:
        """Whether the driver's error means: not now."""

    def connect(self) -> Sql:
        """A connection for the calling thread, with no transaction open."""

    def commit(self, sql: Sql, changes: Sequence[Change]) -> list[object]:
        """Commit the changes, in one transaction around `run_changes`."""

    def keeps(self, sql: Sql) -> bool:
        """Whether a connection is still good after an outage."""

    def finish(self) -> None:
        """Close the database, last of all, when no thread has a connection any more."""


Task = tuple[Work[Any], Callable[[object], None]]


class ThreadedStore:
    def __init__(self, reactor: Reactor, database: Database, metrics: Metrics) -> None:
        self._reactor, self._database, self._metrics = reactor, database, metrics
        self.healthy = True
        self._pending: list[Change] = []
        self._pending_since = 0.0
        self._committing_since: float | None = None
        self._scheduled = False
        self._probing = False
        self._when_quiet: list[Deferred[None]] = []
        self._writes: SimpleQueue[Task | None] = SimpleQueue()
        self._reads: SimpleQueue[Task | None] = SimpleQueue()
        self._threads = {
            Thread(target=self._run, args=(tasks,), name="store", daemon=True): tasks
            for tasks in (self._writes, *[self._reads] * READERS)
        }
        for thread in self._threads:
            thread.start()

    @property
    def lag(self) -> float:
        since = self._committing_since
        return 0.0 if since is None else time.monotonic() - since

    def commit(self, change: Change) -> None:
        pending = self._pending
        if not pending:
            self._pending_since = time.monotonic()
        elif len(pending) >= MAX_WAITING:
            self._reactor.callLater(0, change.done, unavailable("the store is too far behind"))
            return
        pending.append(change)
        if not self._scheduled:
            self._scheduled = True
            self._reactor.callLater(0, self._send_group)

    def read(self, work: Work[T]) -> Deferred[T]:
        done: Deferred[T] = Deferred()
        if self._reads.qsize() >= MAX_WAITING:
            self._reactor.callLater(0, done.errback, unavailable("the store is too far behind"))
        else:
            self._reads.put((work, partial(self._read_done, done)))
        return done

    def quiet(self) -> Deferred[None]:
        """Fires when no change is waiting or under way."""
        if not self._scheduled:
            return succeed(None)
        self._when_quiet.append(Deferred())
        return self._when_quiet[-1]

    def close(self) -> None:
        """End the store's threads, after the reactor has stopped.

        It does not wait for a database that hangs.
        """
        for tasks in self._threads.values():
            tasks.put(None)
        give_up_at = time.monotonic() + CLOSE_SECONDS
        for thread in self._threads:
            thread.join(give_up_at - time.monotonic())
        if not any(thread.is_alive() for thread in self._threads):
            self._database.finish()

    def _run(self, tasks: SimpleQueue[Task | None]) -> None:
        sql: Sql | None = None
        for work, done in iter(tasks.get, None):
            try:
                sql = sql or self._database.connect()
                outcome = work(sql)
            except Exception as problem:
                outcome = problem
                if sql and not self._database.keeps(sql):
                    sql = None
            self._reactor.callFromThread(done, outcome)
            del work, done, outcome  # An idle thread must not keep the last rooms in memory.
        if sql:
            sql.close()

    def _read_done(self, done: Deferred[Any], outcome: object) -> None:
        if self._database.is_outage(outcome):
            self._fell_ill(outcome)
            outcome = unavailable()
        settle(done, outcome)

    def _send_group(self) -> None:
        group, self._pending = self._pending[:MAX_GROUP], self._pending[MAX_GROUP:]
        self._committing_since = self._pending_since
        work = partial(self._database.commit, changes=group)
        self._writes.put((work, partial(self._group_done, group, time.monotonic())))

    def _group_done(self, group: list[Change], began: float, outcomes: object) -> None:
        self._metrics.commit_seconds.observe(time.monotonic() - began)
        self._committing_since = None
        if not isinstance(outcomes, list):
            self._metrics.commit_failures.inc()
            self._fell_ill(outcomes)
            outcomes = [unavailable() for _ in group]
        elif not self.healthy and any(change.rows for change in group):
            self._recovered()  # Other changes may write nothing, and so succeed on a full disk.
        for change, outcome in zip(group, outcomes, strict=True):
            try:
                change.done(outcome)
            except Exception as bug:
                self._metrics.bugs.inc()
                logs.error("internal error", bug)
        if self._pending:
            self._reactor.callLater(0, self._send_group)
        else:
            self._scheduled = False
            while self._when_quiet:
                self._when_quiet.pop().callback(None)

    def _fell_ill(self, problem: object) -> None:
        if self.healthy:
            self.healthy = False
            logs.warning("store is unavailable", cause=f"{type(problem).__name__}: {problem}")
        if not self._probing:
            self._probing = True
            self._reactor.callLater(PROBE_SECONDS, self._probe)

    def _recovered(self) -> None:
        if not self.healthy:
            self.healthy = True
            logs.info("store is back")

    def _probe(self) -> None:
        """Try a write, to learn whether the store is healthy again.

        A balancer sends nothing to a server that is not ready, so it must find out itself.
        """
        self._probing = False
        if not self.healthy:
            work = partial(meta.probe, wall_ms=time.time_ns() // 1_000_000)
            self.commit(Change((), work, self._probed))

    def _probed(self, outcome: object) -> None:
        if outcome is None:
            self._recovered()
