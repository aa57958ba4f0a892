"""The backups that a server makes by itself, on real files and a fake reactor."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from twisted.internet.task import Clock

from patternhall.server.adapters.db import sqlite
from patternhall.server.adapters.db.backups import KEEP_DAILY, Backups
from patternhall.server.adapters.db.sqlite_copy import CannotCopy, copy_database
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.process.daily_backup import NICENESS, DailyBackup
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.load import load_settings
from patternhall.server.store import meta

DAY = 86_400


def new_database(folder, secret="one"):
    folder.mkdir()
    with closing(sqlite.Sqlite(folder).connect()) as sql:
        meta.daily_secret(sql, secret)
    return folder / sqlite.FILE_NAME


@pytest.fixture
def database(tmp_path):
    return new_database(tmp_path / "data")


@pytest.fixture
def backups(database, tmp_path):
    return Backups(database, tmp_path / "backups")


@pytest.fixture
def running(backups, tmp_path):
    reactor, metrics = Clock(), Metrics()
    daily = DailyBackup(reactor, tmp_path, backups)
    daily.start(metrics)

    def after(seconds):
        daily.thread.join()
        reactor.advance(seconds)
        daily.thread.join()
        return numbers(backups)

    def age():
        return metrics.registry.get_sample_value("patternhall_backup_age_seconds")

    return SimpleNamespace(after=after, age=age, status=daily.status)


def numbers(backups):
    return [backup.number for backup in backups.stored()]


def date_newest(backups, seconds_ago):
    os.utime(backups.stored()[-1].path, (time.time() - seconds_ago,) * 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_a_backup_gives_way_to_the_games(running, backups, monkeypatch):
    usual, seen = os.nice(0), []
    monkeypatch.setattr(backups, "make", lambda **_: seen.append(os.nice(0)))
    running.after(60)
    assert (seen, os.nice(0)) == ([min(19, usual + NICENESS)], usual)


def test_one_is_made_after_a_minute_and_then_daily_and_a_week_is_kept(running, backups):
    assert running.after(0) == []
    assert (running.age(), running.status()["backup_age_hours"]) == (float("inf"), None)
    assert running.after(60) == [1]
    assert backups.stored()[0].path.stat().st_mode & 0o077 == 0
    date_newest(backups, DAY - 3600)
    assert running.after(DAY - 3600) == [1]
    assert running.status()["backup_age_hours"] == 23
    for _ in range(KEEP_DAILY):
        date_newest(backups, DAY)
        running.after(DAY)
    assert numbers(backups) == [2, 3, 4, 5, 6, 7, 8]
    assert running.age() < 3600


def test_one_made_in_the_wrong_year_does_not_stop_the_next(running, backups):
    running.after(60)
    date_newest(backups, -365 * DAY)
    assert running.after(3600) == [1, 2]


def test_a_failure_is_tried_again_after_an_hour(running, backups):
    backups.folder.write_text("in the way")
    assert running.after(60) == []
    backups.folder.unlink()
    assert running.after(60) == []
    assert running.after(3600) == [1]


def test_only_a_databases_own_backups_are_deleted(backups, tmp_path):
    backups.make()
    (backups.folder / "mine.sqlite3").touch()
    empty = Backups(new_database(tmp_path / "empty", "two"), backups.folder)
    for _ in range(KEEP_DAILY + 1):
        empty.make()
    assert numbers(backups) == [1]
    assert (backups.folder / "mine.sqlite3").exists()


def test_the_oldest_give_way_on_a_full_disk_but_never_the_newest(backups, monkeypatch):
    backups.make()
    size = backups.stored()[0].path.stat().st_size
    room = 3.5 * size

    def disk_usage(folder):
        used = sum(file.stat().st_size for file in folder.iterdir())
        return SimpleNamespace(total=500 * size, free=100 * size + room - used)

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    for _ in range(4):
        backups.make()
    assert numbers(backups) == [3, 4, 5]
    room = 0
    with pytest.raises(CannotCopy, match="no room"):
        backups.make()
    assert numbers(backups) == [5]


def test_a_copy_that_is_cut_short_leaves_nothing(backups, database):
    with closing(sqlite3.connect(database)) as sql, sql:
        sql.executemany("INSERT INTO meta VALUES (?, '')", zip(range(50_000)))
    with pytest.raises(CannotCopy, match="interrupted"):
        backups.make(give_up=lambda: True)
    assert list(backups.folder.iterdir()) == []
    backups.make()
    made = backups.stored()[0].path
    made.rename(f"{made}.partial")  # As after `kill -9`.
    backups.make()
    assert list(backups.folder.iterdir()) == [backups.stored()[0].path]


def test_a_migration_waits_for_a_backup_of_the_old_format(tmp_path):
    def version(file):
        with closing(sqlite3.connect(file)) as sql:
            return sql.execute("PRAGMA user_version").fetchone()[0]

    old = tmp_path / sqlite.FILE_NAME
    with closing(sqlite3.connect(old)) as sql:
        sql.executescript((Path(__file__).parents[1] / "server/format-1/database.sql").read_text())
    with pytest.raises(CannotStart, match="not upgraded"):
        sqlite.Sqlite(tmp_path, Backups(old, old / "nowhere"))
    assert version(old) == 1
    backups = Backups(old, tmp_path / "backups")
    for _ in range(2):
        sqlite.Sqlite(tmp_path, backups)
    assert numbers(backups) == [1]
    for _ in range(KEEP_DAILY + 1):
        backups.make()
    assert (version(backups.stored()[0].path), version(old)) == (1, len(sqlite.MIGRATIONS))


@pytest.mark.parametrize("damage", ["cut short", "a page of noise"])
def test_a_damaged_backup_is_called_damaged(backups, tmp_path, damage):
    backups.make()
    file = backups.stored()[0].path
    whole = file.read_bytes()
    noisy = whole[:4096] + b"\xa5" * 4096 + whole[8192:]
    file.write_bytes(whole[: len(whole) // 2] if damage == "cut short" else noisy)
    with pytest.raises(CannotCopy) as refusal:
        copy_database(file, tmp_path / "restored")
    assert str(refusal.value).startswith(f"{file} is damaged: ")
    assert not list(tmp_path.glob("restored*"))


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("", "live/backups"),
        ("backups = true", "live/backups"),
        ("backups = 'other'", "other"),
        ("backups = 'Off'", None),
        ("backups = false", None),
        ("database = 'postgresql:///games'", None),
    ],
)
def test_a_setting_moves_them_or_turns_them_off(tmp_path, line, folder):
    (tmp_path / "file.toml").write_text(f"data = 'live'\n{line}")
    backups = sqlite.backups_of(load_settings({}, {}, str(tmp_path / "file.toml")))
    assert (backups and backups.folder) == (folder and tmp_path / folder)
