"""What releases 1.1.0 and 1.2.0 stored, in both databases, opens whole in a real server of today.

Each fixture has a little of everything, and what that release answered about it. The server's wall
clock stands at the moment of the dump, and its game clocks crawl.
"""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from patternhall.server.adapters.db import sqlite
from patternhall.tools.verify import verify
from tests.integration.server import Server
from tests.support.fixtures import fake_wall_clock, like

TESTS = Path(__file__).parents[1]
FOLDERS = {
    "sqlite-8": TESTS / "server/format-8",
    "sqlite-14": TESTS / "server/format-14",
    "postgresql-7": TESTS / "store/postgresql-format-7",
    "postgresql-14": TESTS / "store/postgresql-format-14",
}

pytestmark = pytest.mark.xdist_group("released-formats")


@pytest.fixture(scope="module", params=FOLDERS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def expected(kind):
    return json.loads((FOLDERS[kind] / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def server(kind, expected, request, tmp_path_factory):
    script = (FOLDERS[kind] / "database.sql").read_text("utf-8")
    folder, flags = tmp_path_factory.mktemp(kind), "--time-scale 0.01"
    if kind.startswith("postgresql"):
        url = request.getfixturevalue("postgres").new_database()
        with pytest.importorskip("psycopg").connect(url, client_encoding="UTF8") as database:
            database.execute(script)
        made = Server(folder, f"{flags} --database {url}")
    else:
        made = Server(folder, flags)
        made.data.mkdir(exist_ok=True)
        with closing(sqlite3.connect(made.data / sqlite.FILE_NAME)) as database:
            database.executescript(script)
    dumped = datetime.fromtimestamp(expected["wall_ms"] / 1000, UTC)
    with pytest.MonkeyPatch.context() as patch:
        fake_wall_clock(patch, FAKETIME=f"{dumped:%F %T.%f}", TZ="UTC")
        made.start()
    try:
        yield made
    finally:
        made.__exit__()


@pytest.fixture(scope="module")
def player(server, expected):
    players = {}

    def signed_in(name):
        if name not in players:
            players[name] = server.guest(token=expected["players"][name]["token"])
        return players[name]

    return signed_in


def test_rooms_come_back_as_they_were(player, expected):
    for stored in expected["rooms"].values():
        viewer, update = player(stored["as"]), stored["update"]
        viewer.ok("watch", room=update["room"])
        assert like(viewer.until(update["room"]), update) == update
        viewer.ok("leave", room=update["room"])


def test_profiles_tournaments_and_moderation_answer_as_they_did(player, expected):
    for asked in expected["replies"]:
        fields = dict(asked["request"])
        reply = player(asked["as"]).ok(fields.pop("type"), **fields)
        assert like(reply, asked["reply"]) == asked["reply"]


def test_the_host_sees_the_same(server, expected):
    for command, rows in expected["admin"].items():
        assert like(server.admin(command), rows) == rows


def test_the_bulletin_is_still_up(server, expected):
    greeted = server.guest(token=expected["players"]["keeper"]["token"])
    greeted.ok("ping")
    (bulletin,) = (message for message in greeted.heard if message["type"] == "bulletin")
    assert like(bulletin, expected["bulletin"]) == expected["bulletin"]


def test_each_player_can_download_the_same_data(server, expected):
    for name, data in expected["personal_data"].items():
        token = expected["players"][name]["token"]
        _, _, page = server.get("/account/data", Authorization=f"Bearer {token}")
        assert like(json.loads(page)["data"], data) == data


def test_records_verify_and_keep_their_checksums(server, expected):
    token = expected["players"]["owner"]["token"]
    for room, checksum in expected["checksums"].items():
        status, _, record = server.get(f"/records/{room}", Authorization=f"Bearer {token}")
        assert status == 200
        assert verify(record, None).checksum == checksum


def test_a_link_and_a_recovery_code_sign_in_and_a_ban_holds(server, expected):
    for code, name in ("link", "rival 4"), ("recovery_code", "owner"):
        assert server.guest(link=expected[code]).id == expected["players"][name]["id"]
    banned = expected["players"]["banned"]["token"]
    assert server.connect().error("hello", token=banned) == "forbidden"
