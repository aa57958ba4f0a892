"""`admin migrate`: a SQLite data folder into PostgreSQL, whole or not at all."""

from contextlib import closing

import pytest

from patternhall.cli import main
from patternhall.server.adapters.db.sqlite import Sqlite, lock_folder
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.store import (
    admissions,
    audit_log,
    bans,
    blocks,
    credentials,
    meta,
    moderators,
    name_index,
    news,
    offers,
    ratings,
    reports,
    tournaments,
    web_push,
)
from tests.store.conftest import Opened
from tests.store.samples import ANN, add_players, change, dealt, quick_match, resigning, stored

ONLY_SQLITES = {"log_rows", "rooms.number"}
"""How SQLite lays out what `log` shows."""


@pytest.fixture
def old(tmp_path):
    with closing(Opened(Sqlite(tmp_path))) as store:
        add_players(store)
        store.write(meta.daily_secret, "the old secret")
        store.write(bans.add, "192.0.2.1", "tab\there\nand \\N 🀄", 1, 2)
        store.write(credentials.set_recovery_code, ANN.id, "hash", 1)
        passkey = credentials.Passkey("id", ANN.id, "https://a.example", b"\0key", 2**32 - 1)
        store.write(credentials.add_passkey, passkey, 1)
        store.write(moderators.add, ANN.id, 1)
        store.write(name_index.add_batch)
        store.write(reports.add, "B2", ANN, "name", None, 1)
        store.write(audit_log.add, None, audit_log.Entry("grant", ANN.id), 1)
        store.write(web_push.add, web_push.Subscription("e", ANN.id, "t", "p", "a", None), 1)
        store.write(web_push.mark, ANN.id, "occasion", 1)
        store.write(news.add, [news.Item(ANN.id, "renamed")], 1)
        cup, contents = (
            tournaments.Row("C", "Cup", 1, 1, b"", "Bring a pen", "C"),
            tournaments.Contents(b"s", b"", 0, 2, 1),
        )
        store.write(tournaments.add, cup, ANN.id, "key", 1, contents)
        store.write(tournaments.file_round, "C", 1, b"round")
        store.write(admissions.add, "C", ANN.id)
        store.write(ratings.rate, "pattern-king", [ANN.id, "B2"], [0], 1)
        store.commit(change(resigning(stored(store, quick_match()))))
        stored(store, dealt(ANN, "hidden-patterns", "daily"))
        store.write(offers.add, [offers.Offer("ROOM", ANN.id, "B2", True)])
        store.write(blocks.add, ANN.id, "B2", 1)
        yield store


@pytest.fixture
def migrate(tmp_path, open_node, capsys):
    def migrate():
        status = main(["admin", "--data", str(tmp_path), "migrate", "--database", open_node.url])
        return status, capsys.readouterr().err

    return migrate


def test_every_column_of_every_table_arrives(old, migrate, open_node):
    new = open_node("a")
    new.write(meta.daily_secret, "of a server that was only tried out")
    assert migrate() == (0, "")
    listed = old.sql.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    for table in (
        {name for (name,) in listed} - ONLY_SQLITES - {"seekers"}
    ):  # It dies with its server.
        names = [row[1] for row in old.sql.execute(f"PRAGMA table_info({table})")]
        columns = ", ".join(name for name in names if f"{table}.{name}" not in ONLY_SQLITES)
        query = f"SELECT {columns} FROM {table} ORDER BY 1, 2"
        rows = old.sql.execute(query).fetchall()
        assert rows, f"the sample has no {table}"
        assert new.sql.execute(query).fetchall() == rows
    with pytest.raises(Exception, match="only the node that owns a room"):
        new.sql.execute("INSERT INTO log SELECT code, 99, 0, '' FROM rooms")


def test_a_database_with_data_is_left_alone(old, migrate, open_node):
    add_players(open_node("a"), ANN)
    status, said = migrate()
    assert status == 1
    assert "has players already" in said


def test_a_failure_half_way_copies_nothing(old, migrate, open_node):
    old.sql.execute("UPDATE tokens SET created_ms = 'damaged'")
    assert migrate()[0] == 1
    assert open_node("a").read(bans.in_force, 0) == []


def test_neither_end_may_be_in_use(old, migrate, open_node, tmp_path):
    from patternhall.server.adapters.db.postgres_leases import connect_as_user

    with lock_folder(tmp_path):
        assert "another server is using the data folder" in migrate()[1]
    with closing(connect_as_user(open_node("a").database, alone=False)):
        assert "a server is using the database" in migrate()[1]


def test_a_database_that_is_too_new_is_refused(open_node):
    open_node("a").sql.execute("INSERT INTO migrations VALUES (999)")
    with pytest.raises(CannotStart, match="too new"):
        open_node("b")
