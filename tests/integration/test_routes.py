"""What the server gives out over HTTP."""

import gzip
import json
import re
from pathlib import Path

import pytest

from tests.integration.raw import Tcp, request
from tests.integration.server import command, play
from tests.support.wire import http_get

SCRIPT = "/static/wire/msgpack.js"


def test_the_page_and_all_that_it_names_are_served(server):
    status, headers, page = server.get("/")
    assert (status, headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    named = re.findall(r'(?:href|src)="([^"]+)"', page.decode())
    assert named
    assert {path: server.get(f"/{path}")[0] for path in named} == dict.fromkeys(named, 200)


@pytest.mark.parametrize("path", ["/", SCRIPT, "/healthz", "/nothing", "/records/NOSUCHROOM"])
def test_every_answer_has_the_protective_headers(server, path):
    headers = server.get(path)[1]
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Server"] == "Patternhall"


def test_an_unchanged_file_is_not_sent_again(server):
    _, headers, body = server.get(SCRIPT)
    assert headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert headers["Cache-Control"] == "no-cache"
    status, again, nothing = server.get(SCRIPT, If_None_Match=f'"other", {headers["ETag"]}')
    assert (status, again["ETag"], nothing) == (304, headers["ETag"], b"")
    assert again["Content-Length"] in (None, str(len(body)))
    assert server.get(SCRIPT, If_None_Match='"other"')[::2] == (200, body)
    assert server.get("/protocol.json")[1]["ETag"] != headers["ETag"]


def test_only_a_file_of_this_version_is_kept_for_good(server):
    (script,) = re.findall(r'src="(static/\w+/main.js)"', server.get("/")[2].decode())
    assert "immutable" in server.get(f"/{script}")[1]["Cache-Control"]
    _, headers, body = server.get(f"/static/{'0' * 16}/main.js")
    assert (headers["Cache-Control"], body) == ("no-cache", server.get(f"/{script}")[2])


def test_files_are_zipped_for_those_who_ask(server):
    body = server.get(SCRIPT)[2]
    for accepted in ("gzip, deflate, br", "br;q=1.0, GZIP;q=0.8"):
        _, headers, zipped = server.get(SCRIPT, Accept_Encoding=accepted)
        assert (headers["Content-Encoding"], headers["Vary"]) == ("gzip", "Accept-Encoding")
        assert gzip.decompress(zipped) == body
    for accepted in ("br", "gzip;q=0, identity", "gzip; q=0.0"):
        assert server.get(SCRIPT, Accept_Encoding=accepted)[2] == body


@pytest.mark.parametrize(
    "path",
    [
        *("/static", "/static/", "/static/wire/", "/static/protocol.d.ts", "/metrics"),
        *("/static/../settings.py", "/static/%2e%2e/settings.py", "/static/..%2fsettings.py"),
        *("/static/../store/migrations/sqlite/001_initial.sql", SCRIPT + "%00", "//", "/admin"),
    ],
)
def test_nothing_else_is_served(server, path):
    with Tcp(server.port) as client:
        client.write(request(path))
        assert client.response()[0] == 404


@pytest.mark.parametrize("path", ["/healthz", SCRIPT, "/records/NOSUCHROOM"])
def test_head_has_no_body_and_post_is_refused(server, path):
    with Tcp(server.port) as client:
        client.write(request(path, {"Content-Length": 2}, "POST") + b"{}")
        assert client.response()[0] == 405
        client.write(request(path, {"Connection": "close"}, "HEAD"))
        assert client.response() == (server.get(path)[0], b"")


def test_health(server):
    assert server.get("/healthz")[::2] == (200, b"ok\n")
    assert server.get("/readyz")[::2] == (200, b"ready\n")
    assert server.get("/readyz")[1]["Cache-Control"] == "no-store"


def test_the_metrics_port_serves_only_metrics(server):
    assert server.metric("ready") == 1
    assert http_get(f"http://127.0.0.1:{server.metrics_port}/")[0] == 404


def test_the_schema_is_the_published_one(server):
    published = Path(__file__).parents[2] / "docs" / "protocol.json"
    assert json.loads(server.get("/protocol.json")[2]) == json.loads(published.read_text())


def test_a_finished_games_record_is_open_to_all_and_verifies(server, tmp_path):
    player = server.guest()
    room = player.create(mode="practice")
    assert server.get(f"/records/{room}")[0] == 404
    result = play(player, room)["result"]
    status, headers, body = server.get(f"/records/{room.lower()}")
    assert (status, headers["Content-Type"]) == (200, "application/json")
    assert json.loads(body)["result"]["scores"] == result["scores"]
    assert player.token.encode() not in body
    (tmp_path / "record.json").write_bytes(body)
    assert command("verify", tmp_path / "record.json")[0] == 0


def test_todays_daily_needs_its_players_token(server):
    player, other = server.guest(), server.guest()
    room = player.create(mode="daily")
    player.act(room, "give_up")

    def fetch(authorization):
        status, _, body = server.get(f"/records/{room}", Authorization=authorization)
        return status, json.loads(body).get("code")

    assert fetch("") == fetch(f"Bearer {other.token}") == (403, "forbidden")
    assert fetch(f"Basic {player.token}") == (403, "forbidden")
    assert fetch("Bearer wrong") == (401, "bad_token")
    assert server.get(f"/records/{room}", Authorization="Bearer x")[1]["WWW-Authenticate"]
    assert fetch(f"Bearer {player.token}") == fetch(f"bearer  {player.token}") == (200, None)


def test_a_client_may_hang_up_while_its_record_is_read(server):
    for _ in range(20):
        with Tcp(server.port, source="127.0.0.8") as client:
            client.write(request("/records/0000000000") * 2)
    assert server.get("/records/0000000000")[0] == 404
