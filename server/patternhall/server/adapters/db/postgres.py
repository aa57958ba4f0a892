"""PostgreSQL: its connections and their time-outs, its migrations and its commits."""

import itertools
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from importlib.resources import files
from typing import Any

import psycopg
from msgspec.structs import replace
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from patternhall.protocol.errors import unavailable
from patternhall.server.adapters.db.migrating import migrating
from patternhall.server.adapters.db.postgres_waits import logging_waits
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.base.release import VERSION
from patternhall.server.store.interface import (
    ROWS_PER_INSERT,
    Change,
    Rows,
    Sql,
    T,
    Work,
    commit_group,
    insert_alone,
    run_changes,
)
from patternhall.server.store.leases import APPLICATION, other_version
from patternhall.server.store.locks import SharedSql, lock

MIGRATIONS = sorted(
    files("patternhall.server.store").joinpath("migrations", "postgresql").iterdir(),
    key=lambda script: script.name,
)
FENCED = "PH001"
ANSWER_SECONDS = 4.0
"""After this the server counts as hung. Its own `statement_timeout` comes a little sooner."""
REST_SECONDS = 0.25
"""After a failed attempt to connect, work fails at once for this long, so that queues empty."""
SESSION = {
    "statement_timeout": "3500ms",
    # Below deadlock_timeout: two nodes that wait for each other lose one change, not a group.
    "lock_timeout": "500ms",
    "idle_in_transaction_session_timeout": "5s",
    "default_transaction_isolation": "read committed",
    "tcp_keepalives_idle": "5",
    "tcp_keepalives_interval": "1",
    "tcp_keepalives_count": "3",
    "jit": "off",
    "patternhall.format": str(len(MIGRATIONS)),
}
_SET_UP = (
    "SELECT CASE current_setting('synchronous_commit') "
    "WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END"
    + "".join(f", set_config('{name}', '{value}', false)" for name, value in SESSION.items())
    # Older versions lack these. We keep connections open, and one of them holds a lock.
    + ", (SELECT count(set_config(name, '0', false)) FROM pg_settings "
    "WHERE name IN ('idle_session_timeout', 'transaction_timeout'))"
).encode()
_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    errors.IdleInTransactionSessionTimeout,
    errors.ReadOnlySqlTransaction,
)


class _TimedConnection(psycopg.Connection[Any]):
    patience: float | None = ANSWER_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or self.patience)
        except errors._WaitTimeout:
            self.close()
            raise psycopg.OperationalError("PostgreSQL did not answer in time") from None


class Connection(SharedSql):
    """An `Sql` connection to PostgreSQL."""

    def __init__(self, database: "Postgres") -> None:
        self._database, self._losses = database, database.losses
        self.driver = database.dial()
        self.node = ""
        self.holds_lock = False
        """One that lasts as long as the session, which must then not be replaced unnoticed."""

    def execute(self, query: str, values: Sequence[Any] = (), /) -> Rows:
        if self._losses != self._database.losses and not self.writing and not self.holds_lock:
            self._dial_again()
        try:
            return self.driver.execute(_numbered(query), values)
        except errors.ReadOnlySqlTransaction:
            self.close()  # It is no longer the primary, and the next dial looks for that.
            raise

    def act_for(self, node: str) -> None:
        if node != self.node:
            self.execute(
                "SELECT set_config('patternhall.node', ?, false), "
                "set_config('application_name', ?, false)",
                (node, APPLICATION + node),
            )
            self.node = node

    def take_all_the_time(self) -> None:
        """Lift the time-outs, for migrations and imports, which may take minutes."""
        self.driver.patience = None
        for setting in ("statement", "lock", "idle_in_transaction_session"):
            self.execute(f"SET {setting}_timeout = 0")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        self.writing = True
        try:
            yield
            self.execute("COMMIT")
        except psycopg.IntegrityError:
            self.execute("ROLLBACK")
            raise
        except BaseException:
            self.close()  # Rolls back, without waiting for a server that may be hung.
            raise
        finally:
            self.writing = False

    def close(self) -> None:
        self.driver.close()

    def _dial_again(self) -> None:
        """Connect anew, or one that was idle through a restart would fail a request long after."""
        self.close()
        self._losses, node, self.node = self._database.losses, self.node, ""
        self.driver = self._database.dial()
        self.act_for(node)


class Postgres:
    """A `Database` on PostgreSQL. The constructor migrates it, and raises CannotStart."""

    def __init__(self, url: str, migrate: bool = True) -> None:
        self._parameters = _read_url(url)
        self.where = "{host}:{port}/{dbname}".format_map(
            {"host": "localhost", "port": 5432, "dbname": ""} | self._parameters
        )
        self.node = ""
        """The node that commits are made for."""
        self.fenced = False
        """Set when an append was refused because that node does not own the room."""
        self.losses = 0
        """Counts the times that the lease's connection was lost. All others are then suspect."""
        self._rest_until = 0.0
        if not migrate:
            return
        try:
            sql = self.connect()
            with sql.driver:
                self._migrate(sql)
        except psycopg.Error as problem:
            raise CannotStart(
                f"cannot use PostgreSQL at {self.where}: {one_line(problem)}"
            ) from None

    def connect(self) -> Connection:
        return Connection(self)

    def dial(self) -> _TimedConnection:
        if time.monotonic() < self._rest_until:
            raise psycopg.OperationalError("PostgreSQL could not be reached a moment ago")
        try:
            driver = _TimedConnection.connect(
                autocommit=True,
                cursor_factory=psycopg.RawCursor,
                prepare_threshold=2,
                **self._parameters,
            )
            driver.prepared_max = 4 * ROWS_PER_INSERT
            driver.execute(_SET_UP)
        except psycopg.OperationalError:
            self._rest_until = time.monotonic() + REST_SECONDS
            raise
        return driver

    def is_outage(self, problem: object) -> bool:
        """Whether an error is an outage. The fence counts: it refuses all that this node writes."""
        return isinstance(problem, _OUTAGES) or getattr(problem, "sqlstate", None) == FENCED

    def commit(self, sql: Sql, changes: Sequence[Change]) -> list[object]:
        return commit_group(partial(self._commit, sql), changes, self.is_outage)

    def _commit(self, sql: Sql, changes: Sequence[Change]) -> list[object]:
        assert isinstance(sql, Connection)
        sql.act_for(self.node)
        try:
            if insert_alone(sql, changes):
                return [None] * len(changes)
            guarded = [replace(c, work=partial(_guard, c.work)) if c.work else c for c in changes]
            with sql.transaction():
                return run_changes(sql, guarded, self.is_outage)
        except psycopg.Error as problem:
            if self.node and problem.diag.constraint_name == "log_pkey":
                self._refuse_if_evicted(sql)
            self.fenced |= problem.sqlstate == FENCED
            raise

    def _refuse_if_evicted(self, sql: Connection) -> None:
        """Fail as fenced if this node has lost its lease.

        If a room's new owner has moved on, a late entry fails on its key before the fence.
        """
        if not sql.execute("SELECT 1 FROM nodes WHERE id = ?", (sql.node,)).fetchone():
            self.fenced = True
            raise psycopg.OperationalError("this node has lost its lease, and its rooms with it")

    def keeps(self, sql: Sql) -> bool:
        assert isinstance(sql, Connection)
        if sql.driver.pgconn.transaction_status != TransactionStatus.IDLE:
            sql.close()
        return not sql.driver.closed

    def finish(self) -> None:
        pass

    def _migrate(self, sql: Connection) -> None:
        (encoding,) = sql.execute("SHOW server_encoding").fetchone()
        if encoding != "UTF8":
            raise CannotStart(f"the database {self.where} is in {encoding}: create it as UTF8")
        sql.take_all_the_time()
        sql.execute("SET application_name = 'patternhall migration'")
        with logging_waits(self.connect, sql.driver.info.backend_pid), sql.transaction():
            lock(sql, "migrations")
            if other := other_version(sql):
                raise CannotStart(
                    f"a node of Patternhall {other} is using the database {self.where}, and this "
                    f"is {VERSION}: all nodes must run one version, so stop the others first"
                )
            sql.execute("CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY)")
            (version,) = sql.execute("SELECT coalesce(max(version), 0) FROM migrations").fetchone()
            with migrating(version, len(MIGRATIONS), self.where):
                for number, script in enumerate(MIGRATIONS[version:], version + 1):
                    sql.driver.execute(script.read_bytes())
                    sql.execute("INSERT INTO migrations VALUES (?)", (number,))


@contextmanager
def reading(url: str) -> Iterator[Sql]:
    """A connection for a tool that only looks. Raises CannotStart."""
    database = Postgres(url, migrate=False)
    try:
        with closing(database.connect()) as sql:
            yield sql
    except psycopg.Error as problem:
        raise CannotStart(f"cannot read {database.where}: {one_line(problem)}") from None


def one_line(problem: Exception) -> str:
    return " ".join(str(problem).partition("\n")[0].split())


def _guard(work: Work[T], sql: Sql) -> T:
    """Run work, and refuse on errors that are no outage and no bug.

    These spoil only their own change.
    """
    try:
        return work(sql)
    except (errors.LockNotAvailable, errors.DeadlockDetected):
        raise unavailable("another node is changing the same thing") from None
    except errors.ForeignKeyViolation:  # Every foreign key is to `nodes`.
        raise unavailable("this node has lost its lease") from None
    except psycopg.Error as problem:
        if problem.sqlstate == FENCED:
            raise unavailable("this node has lost its lease") from None
        raise


def _read_url(url: str) -> dict[str, Any]:
    """Read a PostgreSQL URL. No message may quote the URL: even libpq's would show the password."""
    advice = "--database must look like postgresql://USER:PASSWORD@HOST:5432/NAME"
    # libpq would take the rest of a password with a bare @ or / for the host, and name that.
    if not re.fullmatch(r"postgres(ql)?://([^@/]*@)?[^@]*", url):
        raise CannotStart(f"{advice}, with any @ or / in the password written as %40 or %2F")
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        raise CannotStart(f"{advice}, with any % in the password written as %25") from None
    defaults = {"connect_timeout": 2, "target_session_attrs": "read-write"}
    return {**defaults, **given, "client_encoding": "UTF8"}


@lru_cache(maxsize=1024)
def _numbered(query: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", query).encode()
