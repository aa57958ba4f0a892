"""All nodes run one version, and a migration says what it is doing."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from patternhall.server.adapters.db import postgres_waits, sqlite
from patternhall.server.adapters.db.postgres import MIGRATIONS, Postgres
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.store import leases
from patternhall.server.store.locks import lock
from tests.support.wire import eventually

TESTS = Path(__file__).parents[1]
LEASE_OF_1_1 = "INSERT INTO nodes VALUES ('old.1', now() + interval '1 h', true)"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def old(url):
    """A session in a database of 1.1.0."""
    with psycopg.connect(url, client_encoding="UTF8") as loading:
        loading.execute((TESTS / "store/postgresql-format-7/database.sql").read_bytes())
    with psycopg.connect(url, autocommit=True, application_name="pg_dump") as session:
        yield session


def format_of(session):
    return session.execute("SELECT max(version) FROM migrations").fetchone()[0]


def test_a_lease_of_1_1_stops_the_start_before_any_migration_and_cannot_be_taken_after(url, old):
    old.execute(LEASE_OF_1_1)
    with pytest.raises(CannotStart, match=r"^a node of Patternhall 1\.1\.0 or earlier .* first$"):
        Postgres(url)
    assert format_of(old) == 7

    old.execute("UPDATE nodes SET expires = now()")
    Postgres(url)
    assert format_of(old) == len(MIGRATIONS)
    with pytest.raises(psycopg.errors.NotNullViolation):
        old.execute(LEASE_OF_1_1)


def test_only_nodes_of_one_version_have_leases_together(url, monkeypatch):
    with closing(Postgres(url).connect()) as sql:
        leases.enrol(sql, "a.1", 3600, True)
        Postgres(url)
        leases.enrol(sql, "b.1", 3600, True)

        running = leases.VERSION
        monkeypatch.setattr(leases, "VERSION", "99.0.0")
        with pytest.raises(CannotStart, match=f"a node of Patternhall {running} is using"):
            Postgres(url)
        with pytest.raises(psycopg.Error, match=f"the cluster runs Patternhall {running}"):
            leases.enrol(sql, "c.1", 3600, True)

        for node in ("a.1", "b.1"):
            leases.expire(sql, node)
        leases.enrol(sql, "c.1", 3600, True)
        assert list(leases.list_nodes(sql).takes_rooms) == ["c.1"]


def test_a_node_that_wakes_after_a_later_version_has_migrated_gets_no_lease(url):
    with closing(Postgres(url).connect()) as woken, closing(Postgres(url).connect()) as later:
        with later.transaction():
            lock(later, "migrations")
            later.execute("INSERT INTO migrations VALUES (?)", (len(MIGRATIONS) + 1,))
            with pytest.raises(psycopg.errors.LockNotAvailable):
                leases.enrol(woken, "a.2", 3600, True)
        with pytest.raises(psycopg.Error, match="a later version of Patternhall has upgraded"):
            leases.enrol(woken, "a.2", 3600, True)


def test_a_migration_names_the_session_that_it_waits_for(url, old, caplog, monkeypatch):
    monkeypatch.setattr(postgres_waits, "LOOK_SECONDS", 0.05)
    caplog.set_level(logging.INFO, "patternhall")
    with ThreadPoolExecutor() as threads:
        with old.transaction():
            old.execute("SELECT FROM nodes")
            starting = threads.submit(Postgres, url)
            eventually(lambda: "migration waits for a lock" in caplog.messages)
        starting.result()
    began, waited, ended = caplog.records
    assert (began.msg, ended.msg) == ("migrating the database", "database migrated")
    assert (waited.fields["pid"], waited.fields["program"]) == (old.info.backend_pid, "pg_dump")


def test_sqlite_logs_a_migration_only_when_it_has_one_to_do(caplog):
    caplog.set_level(logging.INFO, "patternhall")
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.executescript(sqlite.MIGRATIONS[0].read_text() + "PRAGMA user_version = 1;")
        for _ in range(2):
            sqlite.migrate(database, "in memory")
    assert caplog.messages == ["migrating the database", "database migrated"]
