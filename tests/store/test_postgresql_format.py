"""What release 1.0.0 stored in PostgreSQL opens whole in a real server of today."""

import json
from pathlib import Path

import pytest

from patternhall.tools.verify import verify
from tests.integration.server import Server
from tests.support.fixtures import like

FIXTURE = Path(__file__).parent / "postgresql-format-1"
EXPECTED = json.loads((FIXTURE / "expected.json").read_text("utf-8"))
# The fixture grows older every day, and the server runs on the real clock.
KEEP_ALL = "--saved-game-days 36500 --record-days 36500 --guest-days 36500"

pytestmark = pytest.mark.xdist_group("postgresql-format")


@pytest.fixture(scope="module")
def server(postgres, tmp_path_factory):
    import psycopg

    url = postgres.new_database()
    with psycopg.connect(url, client_encoding="UTF8") as database:
        database.execute((FIXTURE / "database.sql").read_bytes())
        assert database.execute("SELECT version FROM migrations").fetchall() == [(1,)]
    with Server(tmp_path_factory.mktemp("format-1"), f"--database {url} {KEEP_ALL}") as server:
        yield server


@pytest.fixture
def owner(server):
    return server.guest(token=EXPECTED["token"])


@pytest.mark.parametrize("kind", EXPECTED["rooms"])
def test_rooms_come_back_as_they_were_and_unfinished_ones_go_on(owner, kind):
    stored = EXPECTED["rooms"][kind]
    room = stored["room"]
    owner.ok("watch", room=room)
    assert like(owner.until(room), stored) == stored
    if stored["prompt"]:
        assert owner.act(room, "pick_goal", slot=0)["seq"] > stored["seq"]


def test_the_player_their_ratings_and_their_daily_are_whole(owner):
    profile = {field: EXPECTED[field] for field in ("player", "ratings")}
    assert like(owner.ok("profile"), profile) == profile
    daily = EXPECTED["daily"]
    assert like(owner.ok("daily", day=daily["day"]), daily) == daily


def test_bans_still_hold(server):
    assert like(server.admin("bans"), EXPECTED["bans"]) == EXPECTED["bans"]
    assert server.connect().error("hello", token=EXPECTED["banned_token"]) == "forbidden"


def test_finished_games_are_listed_and_their_records_verify(server, owner):
    games = owner.ok("history")["games"]
    assert like(games, EXPECTED["history"]) == EXPECTED["history"]
    assert [game["mode"] for game in games] == ["daily", "duel"]
    for game in games:
        path = f"/records/{game['room']}"
        status, _, record = server.get(path, Authorization=f"Bearer {owner.token}")
        assert status == 200
        verify(record, None)
