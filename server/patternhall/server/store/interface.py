"""What the server asks of a store, and the group commit that every store is built on."""

from collections.abc import Callable, Sequence, Sized
from itertools import chain
from typing import Any, Protocol, TypeVar

from msgspec import Struct
from twisted.internet.defer import Deferred

T = TypeVar("T")
READERS = 3
"""How many reads a store runs at once."""


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...


class Sql(Protocol):
    """A connection to the database.

    Queries use `?` and only what SQLite and PostgreSQL both understand.
    """

    def execute(self, query: str, values: Sequence[Any] = (), /) -> Rows: ...

    def close(self) -> None: ...


Work = Callable[[Sql], T]
"""Runs on the store's thread, so it touches nothing but its argument and immutable values."""

Row = tuple[str, int, int, bytes]
"""One line of a room's log: room, seq, wall_ms, body."""


class Change(Struct, frozen=True):
    """Rows and work that are stored together or not at all."""

    rows: Sequence[Row]
    work: Work[Any] | None
    done: Callable[[Any], None]
    """Called later, never at once: with the work's result or with an exception."""


class Store(Protocol):
    def commit(self, change: Change) -> None: ...

    def read(self, work: Work[T]) -> Deferred[T]:
        """Run a read, which sees every change that is done and holds none up."""

    @property
    def lag(self) -> float:
        """How many seconds the oldest unfinished change has waited."""

    @property
    def healthy(self) -> bool:
        """Whether commits work: false from a failed one until a good one."""


def write(store: Store, work: Work[T]) -> Deferred[T]:
    done: Deferred[T] = Deferred()
    store.commit(Change((), work, lambda outcome: settle(done, outcome)))
    return done


def settle(waiting: Deferred[Any], outcome: object) -> None:
    if isinstance(outcome, Exception):
        waiting.errback(outcome)
    else:
        waiting.callback(outcome)


def marks(values: Sized) -> str:
    """The placeholders for an `IN (…)` of these values, of which there must be some."""
    return ",".join("?" * len(values))


ROWS_PER_INSERT = 128


def insert_rows(sql: Sql, rows: Sequence[Row]) -> None:
    # One statement for many rows, because each statement hands the GIL over and back.
    for start in range(0, len(rows), ROWS_PER_INSERT):
        some = rows[start : start + ROWS_PER_INSERT]
        places = ",".join(["(?,?,?,?)"] * len(some))
        values = [*chain.from_iterable(some)]
        sql.execute(f"INSERT INTO log (room, seq, wall_ms, body) VALUES {places}", values)


def insert_alone(sql: Sql, changes: Sequence[Change]) -> bool:
    """Store a few plain moves, if that is all, in one statement: it is its own transaction."""
    rows: list[Row] = []
    for change in changes:
        rows += change.rows
        if change.work is not None or len(rows) > ROWS_PER_INSERT:
            return False
    insert_rows(sql, rows)
    return True


def commit_group(
    commit: Callable[[Sequence[Change]], list[object]],
    changes: Sequence[Change],
    is_outage: Callable[[Exception], bool],
) -> list[object]:
    """Commit a group of changes, and give each one's outcome.

    Rows are inserted for the whole group at once. If one is at fault, find out whose it is.
    """
    try:
        return commit(changes)
    except Exception as problem:
        if is_outage(problem):
            raise
        if len(changes) == 1:
            return [problem]
    return [commit_group(commit, [change], is_outage)[0] for change in changes]


def run_changes(
    sql: Sql, changes: Sequence[Change], is_outage: Callable[[Exception], bool] = lambda _: False
) -> list[object]:
    """Run a group inside an open transaction, and give each change's outcome.

    Work that raises spoils only its own change. An outage is raised, and spoils them all.
    """
    outcomes: list[object] = []
    rows: list[Row] = []
    for change in changes:
        outcome = None
        if change.work is not None:
            sql.execute("SAVEPOINT change")
            try:
                outcome = change.work(sql)
            except Exception as problem:
                if is_outage(problem):
                    raise
                sql.execute("ROLLBACK TO change")
                outcome = problem
            sql.execute("RELEASE change")
        if not isinstance(outcome, Exception):
            rows += change.rows
        outcomes.append(outcome)
    insert_rows(sql, rows)
    return outcomes
