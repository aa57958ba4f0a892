import asyncio
import contextlib
import json
import re
import subprocess
import sys
import urllib.request

import msgpack
import pytest
import websockets

from patternhall.client import connect
from patternhall.protocol.exchanges import PUSHES, REPLIES
from patternhall.protocol.secret_fields import secret_fields
from patternhall.tools.harness.launcher import Child
from patternhall.tools.tap import read_request
from patternhall.tools.traffic import describe, json_line
from tests.client.tools import in_a_loop

pytestmark = pytest.mark.xdist_group("client")

TAP = [sys.executable, "-m", "patternhall.cli", "tap"]


def typed(url, text, *flags):
    done = subprocess.run([*TAP, "--url", url, *flags], input=text, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_game_can_be_typed(hall):
    lines = typed(
        hall.url,
        'hello name="Ada L"\n\n{"broken\ncreate game=pattern-king mode=high-score\n'
        'act action={"type": "draw_goal"}\n{"type": "dance"}\n',
    )
    answers = [line["message"] for line in lines if line.get("from") == "server"]
    assert [each["type"] for each in answers] == ["ok", "ok", "update", "ok", "update", "error"]
    assert (answers[0]["player"]["name"], answers[0]["token"]) == ("Ada L", "(hidden)")
    assert answers[4]["prompt"]["number"] == 2
    assert sum(line.get("note", "").startswith("not sent") for line in lines) == 1


def test_a_recovery_code_is_hidden_but_not_an_errors_code(hall):
    lines = typed(hall.url, "hello\nrecovery_code\nhelo token=abc\n")
    _, _, _, recovery, mistyped, error = (line["message"] for line in lines)
    assert (recovery["code"], mistyped["token"]) == ("(hidden)", "(hidden)")
    assert error["code"].isidentifier()


def test_every_field_that_is_named_like_a_secret_is_marked_as_one():
    for shape in (*REPLIES, *REPLIES.values(), *PUSHES):
        named = {f for f in shape.__struct_fields__ if re.search("token|link|password|auth$", f)}
        assert named <= secret_fields(shape.__struct_config__.tag), shape


def test_tokens_are_shown_on_request(hall):
    assert typed(hall.url, "hello\n", "--show-tokens")[1]["message"]["token"].isalnum()


@contextlib.contextmanager
def listening(url):
    command = [*TAP, "--url", url, "--listen", "0"]
    with Child(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tap:
        yield tap, tap.stderr.readline().split()[1]


@in_a_loop
async def test_it_relays_clients_and_pages_but_not_for_other_sites(hall):
    with listening(hall.url) as (tap, url):
        async with connect(url, name="Ada") as client:
            lines = [json.loads(await asyncio.to_thread(tap.stdout.readline)) for _ in range(3)]
        assert [line.get("from") for line in lines] == [None, "client", "server"]
        assert lines[2]["message"]["player"]["name"] == "Ada"
        assert client.token not in str(lines)

        site = url.replace("ws:", "http:").removesuffix("/ws")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{site}/protocol.json") as page:
            assert "$defs" in json.load(page)
        async with websockets.connect(url, origin=site, proxy=None):
            pass
        with pytest.raises(websockets.InvalidStatus, match="403"):
            await websockets.connect(url, origin="https://example.org", proxy=None)


def test_the_short_form_reads_values_as_json_or_as_words():
    update = {"room": "R", "prompt": {"number": 4}}
    assert read_request("act", update) == {"type": "act", "room": "R", "prompt": 4}
    assert read_request('x room=23 a=23 b=true c=["d e"] f=g-h', update) == {
        "type": "x",
        "room": "23",
        "a": 23,
        "b": True,
        "c": ["d e"],
        "f": "g-h",
    }
    with pytest.raises(ValueError, match="name=value"):
        read_request("join ABC", update)


@pytest.mark.parametrize(
    "frame",
    [
        '{"type": "hello", "token": "SECRET"}',
        msgpack.packb({"type": "hello", "token": "SECRET"}) + b"\0",
        msgpack.packb({"deep": [{"link": "SECRET", b"k": b"\x1b"}], "n": float("nan")}),
        msgpack.packb({"name": "Ада\x1b[2J\x9b\u202e\n"}),
        b"\x81\xa1k" + b"\x91" * 900 + b"\0",
    ],
    ids=["text", "trailing", "odd values", "controls", "deep"],
)
def test_any_frame_makes_one_harmless_line_of_json(frame):
    line = json_line(describe(frame))
    assert line.isprintable() and "SECRET" not in line and "NaN" not in line
    assert json.loads(line) == describe(frame)
