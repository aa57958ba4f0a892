"""Logs whose locks a migration is waiting for, since it waits without a time limit."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread

import psycopg

from patternhall.server.base import logs
from patternhall.server.store.interface import Sql

LOOK_SECONDS = 1.0
_HOLDERS = (
    "SELECT pid, application_name, usename::text FROM pg_stat_activity "
    "WHERE pid = ANY(pg_blocking_pids(?))"
)


@contextmanager
def logging_waits(connect: Callable[[], Sql], pid: int) -> Iterator[None]:
    """Names each session that holds up the one with this `pid`, once."""
    done = Event()

    def watch() -> None:
        named = set()
        while not done.wait(LOOK_SECONDS):
            with suppress(psycopg.Error), closing(connect()) as sql:
                for holder, program, role in sql.execute(_HOLDERS, (pid,)).fetchall():
                    if holder not in named:
                        named.add(holder)
                        logs.warning(
                            "migration waits for a lock", pid=holder, program=program, role=role
                        )

    Thread(target=watch, name="migration", daemon=True).start()
    try:
        yield
    finally:
        done.set()
