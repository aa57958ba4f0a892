"""Data that a release stored must open in every later one. Never regenerate a released fixture."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from patternhall.server.adapters.db import sqlite
from patternhall.server.history.archive import read_finished
from patternhall.tools.verify import verify

FIXTURE = Path(__file__).parent / "format-1"
EXPECTED = json.loads((FIXTURE / "expected.json").read_text())


def write_fixture(folder):
    with closing(sqlite3.connect(folder / sqlite.FILE_NAME)) as database:
        database.executescript((FIXTURE / "database.sql").read_text("utf-8"))


@pytest.fixture
def owner(stage, tmp_path):
    write_fixture(tmp_path)
    with closing(sqlite.Sqlite(tmp_path).connect()) as stage.database:
        stage.clock.wall_offset_ms += EXPECTED["wall_ms"] - stage.clock.wall_ms()
        stage.restart()
        yield stage.player(token=EXPECTED["token"])


@pytest.mark.parametrize("kind", EXPECTED["rooms"])
def test_format_1_rooms_come_back_as_they_were(owner, kind):
    room = EXPECTED["rooms"][kind]
    owner.ok("watch", room=room["code"])
    update = owner.updates[room["code"]]
    assert {field: update[field] for field in room["update"]} == room["update"]
    assert {field: update["view"][field] for field in room["view"]} == room["view"]


def test_format_1_players_ratings_dailies_bans_and_records_are_whole(stage, owner):
    profile = owner.ok("profile")
    assert profile["player"]["name"] == "Zoë 패턴"
    assert profile["ratings"] == [
        {"game": "pattern-king", "rating": 1138, "games": 1, "provisional": True}
    ]
    assert (profile["streak"], len(profile["rooms"])) == (1, 5)
    assert owner.ok("daily")["attempt"]["rank"] == 1
    daily = owner.prompted(owner.create(mode="daily"))["view"]["board"]
    assert daily == EXPECTED["rooms"]["daily"]["view"]["board"]
    assert stage.connect("198.51.100.7").error("hello") == "forbidden"
    games = owner.ok("history")["games"]
    assert [game["mode"] for game in games] == ["daily", "duel"]
    for game in games:
        record = read_finished(stage.database, game["room"], owner.id, "").record()
        verify(msgspec.json.encode(record), None)


def test_a_migration_lands_whole_or_not_at_all(tmp_path, monkeypatch):
    write_fixture(tmp_path)
    script = tmp_path / "next.sql"
    monkeypatch.setattr(sqlite, "MIGRATIONS", [*sqlite.MIGRATIONS, script])
    script.write_text("CREATE TABLE added (a); CREATE TABLE added (a);")
    with pytest.raises(sqlite.CannotStart):
        sqlite.Sqlite(tmp_path)
    script.write_text("CREATE TABLE added (a);")
    with closing(sqlite.Sqlite(tmp_path).connect()) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (len(sqlite.MIGRATIONS),)
        assert database.execute("SELECT count(*) FROM rooms").fetchone() == (8,)
