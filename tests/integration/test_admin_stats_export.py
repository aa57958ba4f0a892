"""`admin stats` and `admin export`, on both databases."""

import csv
import io
import json
import subprocess
import sys
import threading

import pytest

from patternhall.server.base.spreadsheet import csv_lines
from tests.integration.server import Server, command
from tests.support.services import postgres  # noqa: F401

NAMES = ["=1+1", 'Олег, "O"', "007"]


@pytest.fixture(params=["sqlite", "postgresql"])
def played(request, serve):
    """The flags of a server that has had a race of three, a Daily and a room with no game."""
    on_sqlite = request.param == "sqlite"
    flags = [] if on_sqlite else ["--database", request.getfixturevalue("postgres").new_database()]
    server = serve(" ".join(flags))
    first, *others = (server.guest(name=name) for name in NAMES)
    first.ok("resign", room=first.create())
    race = first.create(mode="race", seats=["me", "open", "open"])
    for player in others:
        player.ok("join", room=race)
    for player in (first, *others):
        player.ok("resign", room=race)
    first.ok("resign", room=first.create(mode="daily"))
    return ["--data", str(server.data), *flags]


def export(*flags):
    return subprocess.check_output(
        [sys.executable, "-m", "patternhall.cli", "admin", "export", *flags]
    )


def test_stats_and_exports_agree_with_what_was_played(played, tmp_path):
    rows = json.loads(command("admin", "stats", "--days", "7", "--json", *played)[1])
    assert [(row["what"], row["mode"], row["count"]) for row in rows] == [
        ("players", None, 3),
        ("new players", None, 3),
        ("stored players", None, 3),
        ("games", None, 2),
        ("games", "daily", 1),
        ("games", "race", 1),
    ]

    written = export("--since", "2020-01-01", *played)
    assert written.startswith(b"\xef\xbb\xbfroom,")
    race, daily = csv.DictReader(io.StringIO(written.decode("utf-8-sig"), newline=""))
    assert [race[f"name_{seat}"] for seat in (1, 2, 3)] == ["'=1+1", NAMES[1], "'007"]
    assert (daily["mode"], daily["seats"], daily["name_2"]) == ("daily", "1", "")
    assert export("--since", "2999-01-01", *played).count(b"\n") == 1

    records = export("--records", *played).splitlines()
    assert [json.loads(record)["mode"] for record in records] == ["race"], "H20"
    for record in records:
        (tmp_path / "record.json").write_bytes(record)
        assert command("verify", tmp_path / "record.json")[0] == 0


def test_an_export_says_which_event_a_game_was_in(serve):
    server = serve("")
    first, second = server.guest(), server.guest()
    first.ok("resign", room=first.create(mode="practice"))
    plan = {"title": "=Cup", "game": "pattern-king", "format": "round-robin"}
    code = first.ok("create_tournament", **plan)["tournament"]
    for entrant in (first, second):
        entrant.ok("enter", tournament=code)
    first.ok("start_tournament", tournament=code)
    second.ok("resign", room=second.until_heard("update")["room"])
    rows = csv.DictReader(io.StringIO(export("--data", str(server.data)).decode("utf-8-sig")))
    events = [(row["tournament"], row["tournament_title"]) for row in rows]
    assert events == [("", ""), (code, "'=Cup")]


@pytest.mark.parametrize("text", ["+1", "-x", "@a", " =a", "1/2", "3E4", "TRUE", "Mar 5", "5 may"])
def test_what_a_spreadsheet_would_not_keep_as_text_is_marked(text):
    assert b"".join(csv_lines([[text, -1]])).decode("utf-8-sig") == f"'{text},-1\r\n"


@pytest.mark.parametrize("text", ["Ann", "May", "Mark", "a=b", "2BCDEFGHJK"])
def test_other_text_is_left_alone(text):
    assert b"".join(csv_lines([[text]])).decode("utf-8-sig") == f"{text}\r\n"


@pytest.mark.parametrize(
    ("text", "written"), [("a;b", '"a;b"'), ("a;=1+1", '"a;\'=1+1"'), ('a;"@b', '"a;\'""@b"')]
)
def test_a_semicolon_begins_no_cell_and_no_formula(text, written):
    assert b"".join(csv_lines([[text, 7]])).decode("utf-8-sig") == f"{written},7\r\n"


def test_status_can_wait_for_a_server_that_is_starting(tmp_path):
    server = Server(tmp_path)
    assert command("admin", "--data", server.data, "status", "--wait", "0.1")[0] == 1
    starting = threading.Timer(0.1, server.start)
    starting.start()
    try:
        assert server.admin("status", "--wait", "60")[0]["connections"] == 0
    finally:
        starting.join()
        server.stop()
