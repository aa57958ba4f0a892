"""A mistake of ours in one change of a group is no outage, and spoils no other change."""

import re
import sqlite3
from importlib.resources import files

import pytest

from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.store import rooms
from tests.store.samples import add_players, change, dealt, drawing, resigning, stored


@pytest.mark.parametrize("neighbour", [drawing, resigning], ids=["a move", "with work"])
@pytest.mark.parametrize("mistake", ["bad SQL", "a row that exists"])
def test_only_the_change_with_the_mistake_fails(store, mistake, neighbour):
    add_players(store)
    good, bad = stored(store, dealt()), stored(store, dealt())
    wrong = {
        "bad SQL": (drawing(bad).rows, lambda sql: sql.execute("SELECT FROM FROM")),
        "a row that exists": ([(bad.head.code, 0, 0, b"")], None),
    }
    failed, passed = store.commit(wrong[mistake], change(neighbour(good)))
    assert isinstance(failed, Exception)
    assert not store.database.is_outage(failed)
    assert passed is None
    lengths = [len(store.read(rooms.read_log, room.head.code)) for room in (bad, good)]
    assert lengths == [bad.length, good.length + 1]


def test_a_sqlite_that_is_too_old_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(CannotStart, match=r"needs SQLite 3\.34"):
        Sqlite(tmp_path)


def test_no_query_for_sqlite_uses_what_came_after_the_oldest_that_we_accept():
    store = files("patternhall.server.store")
    newer = re.compile(r"\bRETURNING\b|\bSTRICT\b|DROP COLUMN|MATERIALIZED|(RIGHT|FULL) JOIN|->>")
    sources = [*store.iterdir(), *(store / "migrations" / "sqlite").iterdir()]
    using = {file.name for file in sources if file.is_file() and newer.search(file.read_text())}
    assert using == {"leases.py"}  # It is for PostgreSQL alone.
