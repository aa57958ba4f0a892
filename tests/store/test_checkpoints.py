"""SQLite's log is copied beside the commits: it stays short, and nothing is lost."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from patternhall.server.adapters.db import checkpoints
from patternhall.server.adapters.db.sqlite import FILE_NAME, Sqlite
from tests.store.conftest import Opened

PAGES = 60
LOOK_EVERY = 5
SHORT = PAGES + 3 * LOOK_EVERY
PAGE_BYTES = 4096
READER = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("SELECT * FROM bans").fetchall()
connection.close()
"""


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "LOG_BYTES", PAGES * PAGE_BYTES)
    monkeypatch.setattr(checkpoints, "LOOK_EVERY", LOOK_EVERY)
    with closing(Opened(Sqlite(tmp_path))) as opened:
        yield opened
        settle(opened)


def settle(store):
    if thread := store.database.checkpoints.thread:
        thread.join()


def log_pages(folder):
    return (folder / f"{FILE_NAME}-wal").stat().st_size // PAGE_BYTES


def commit(store, times):
    for _ in range(times):
        store.write(_add_row, str(store.sql.total_changes), "")
        settle(store)


def test_the_log_is_begun_anew_so_it_stays_short(store, tmp_path):
    for _ in range(10 * PAGES):
        commit(store, 1)
        assert log_pages(tmp_path) <= SHORT


def test_a_log_that_a_reader_kept_long_is_cut_back_as_soon_as_it_lets_go(store, tmp_path):
    commit(store, 1)
    with closing(store.database.connect()) as reader:
        reader.execute("BEGIN")
        assert len(_rows(reader)) == 1
        commit(store, 2 * PAGES)
        assert log_pages(tmp_path) > 2 * PAGES
    commit(store, LOOK_EVERY + 1)
    assert log_pages(tmp_path) == PAGES


def test_commits_that_overlap_checkpoints_all_outlive_a_crash(store, tmp_path):
    threads = set()
    while len(threads) < 20:
        assert store.sql.total_changes < 1000 * PAGES
        store.write(_add_row, str(store.sql.total_changes), "x" * 500)
        threads.add(store.database.checkpoints.thread)
    settle(store)
    (crashed := tmp_path / "crashed").mkdir()
    for name in FILE_NAME, f"{FILE_NAME}-wal":
        shutil.copy(tmp_path / name, crashed)
    with closing(Sqlite(crashed).connect()) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert len(_rows(sql)) == store.sql.total_changes


def test_the_database_stays_locked_against_a_reader_that_would_remove_the_log(store, tmp_path):
    commit(store, 2 * PAGES)
    subprocess.run([sys.executable, "-c", READER, store.database.path], check=True)
    assert log_pages(tmp_path) > 0


def test_commits_that_change_nothing_start_no_checkpoint(store, tmp_path):
    """On a log that is copied to its end, one could meet SQLite's race."""
    store.write(_add_row, "long", "x" * PAGES * PAGE_BYTES)
    commit(store, LOOK_EVERY - 1)
    assert log_pages(tmp_path) > PAGES
    for _ in range(2 * PAGES):
        store.write(_rows)
        assert store.database.checkpoints.thread is None


def test_a_checkpoint_that_fails_holds_nothing_up_and_is_tried_again(store, tmp_path, caplog):
    connect, attempts = store.database.connect, []

    def failing_twice():
        attempts.append(True)
        if len(attempts) <= 2:
            raise sqlite3.OperationalError("disk I/O error")
        return connect()

    store.database.checkpoints = checkpoints.Checkpoints(store.database.path, failing_twice)
    commit(store, 5 * PAGES)
    assert len(attempts) > 3
    assert caplog.messages == ["cannot copy the write-ahead log"]
    assert log_pages(tmp_path) <= SHORT
    assert len(store.read(_rows)) == 5 * PAGES


def _add_row(sql, subject, reason):
    sql.execute("INSERT INTO bans (subject, reason) VALUES (?, ?)", (subject, reason))


def _rows(sql):
    return sql.execute("SELECT * FROM bans").fetchall()
