"""A node's own connection to PostgreSQL, so that no backlog of commits can cost it its lease."""

from queue import SimpleQueue
from threading import Thread
from typing import Any

import psycopg
from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.adapters.db.postgres import Connection, Postgres, one_line
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.store import leases
from patternhall.server.store.interface import T, Work, settle


def connect_as_user(database: Postgres, alone: bool) -> Connection | None:
    """Connect and take the lock on the database, or give None if it is refused.

    Any number of nodes can share a database, or one user can have it alone. The lock lasts as long
    as the connection.
    """
    sql = database.connect()
    sql.holds_lock = True
    take = "pg_advisory_lock" if alone else "pg_advisory_lock_shared"
    try:
        sql.execute(f"SELECT {take}(hashtext('patternhall'), hashtext(current_schema()))")
    except psycopg.errors.LockNotAvailable:
        sql.close()
        return None
    return sql


class PostgresLeases:
    """A `LeaseStore` on a PostgreSQL connection of its own. Raises CannotStart."""

    def __init__(self, reactor: Reactor, database: Postgres, alone: bool) -> None:
        self._reactor, self._database = reactor, database
        self._alone = alone
        self._tasks: SimpleQueue[tuple[Work[Any], Deferred[Any]]] = SimpleQueue()
        try:
            self._sql: Connection | None = self._connect()
            if alone:  # Whoever had the rooms is gone, and need not be waited for.
                for node in leases.list_nodes(self._sql).takes_rooms:
                    leases.expire(self._sql, node)
        except psycopg.Error as problem:
            raise CannotStart(
                f"cannot use PostgreSQL at {database.where}: {one_line(problem)}"
            ) from None
        Thread(target=self._serve, name="lease", daemon=True).start()

    @property
    def fenced(self) -> bool:
        return self._database.fenced

    def act_for(self, node: str) -> None:
        self._database.node, self._database.fenced = node, False

    def run(self, work: Work[T]) -> Deferred[T]:
        done: Deferred[T] = Deferred()
        self._tasks.put((work, done))
        return done

    def _connect(self) -> Connection:
        if sql := connect_as_user(self._database, self._alone):
            return sql
        raise CannotStart(
            f"another server is using the database {self._database.where}: "
            "stop it, or give every server the same --redis"
        )

    def _serve(self) -> None:
        while True:
            work, done = self._tasks.get()
            try:
                self._sql = self._sql or self._connect()
                outcome = work(self._sql)
            except (psycopg.Error, CannotStart) as problem:
                outcome = unavailable(one_line(problem))
                if self._sql and not self._database.keeps(self._sql):
                    self._sql = None
                    self._database.losses += 1
            except Exception as bug:
                outcome = bug
            self._reactor.callFromThread(settle, done, outcome)
