"""`patternhall bridge`: what a program is told, and what its author is told when it fails."""

import asyncio
import json
import os
import sys

import msgspec
import pytest

from patternhall.client import connect
from patternhall.client.errors import BotFailed
from patternhall.tools.bridge import Bridge
from patternhall.tools.harness.private_server import PrivateServer
from tests.client.tools import DUEL, SOLO, in_a_loop, meddling, simple
from tests.examples.test_examples import BRIDGE, LINE_BOT

pytestmark = pytest.mark.xdist_group("bridge")
DRAW = """echo '{"type": "draw_goal"}'"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with PrivateServer(tmp_path_factory.mktemp("hall"), ["--workers", "0", "--unlimited"]) as it:
        yield it


@in_a_loop
async def test_the_lines_are_the_servers_updates_and_no_prompt_comes_twice(hall, tmp_path):
    seen = tmp_path / "seen"
    command = ["sh", "-c", 'tee "$0" | "$@"', str(seen), *LINE_BOT]
    async with meddling(hall.url) as relay, connect(relay.url) as bot, connect(hall.url) as ada:
        room = await ada.create(*DUEL, ["me", "open"])
        joined = await bot.join(room.code)
        relay.lose("client", lambda message: message["type"] == "act")
        last, _ = await asyncio.gather(Bridge(command, 60).play(joined), room.play(simple))
    lines = [json.loads(line) for line in seen.read_text().splitlines()]
    prompts = [line["prompt"]["number"] for line in lines if line["prompt"]]
    assert (len(prompts), len(set(prompts)), last.result.reason) == (15, 15, "finished")
    sent = [message for message in relay.received if message["type"] == "update"]
    sent = sent[: [message["status"] for message in sent].index("over") + 1]
    assert [line | {"prompt": None} for line in lines] == [m | {"prompt": None} for m in sent]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("read x; echo thinking; cat", "wrote 'thinking', which is not JSON"),
        ("""read x; echo '{"type": "jump"}'; cat""", "no action: Invalid value 'jump'"),
        ("""read x; echo '{"type": "draw_tile"}'; cat""", '{"type":"draw_tile"}, illegally'),
        (f"read x; yes {DRAW[5:]}", "when no prompt was open"),
        ("read x; cat /dev/zero", "over 64 KiB"),
        ("read x; yes ''", "over 64 KiB"),
        ("read x; sleep 600 & exit 7", "exited with status 7"),
        ("exit 3", "does not play high-score"),
        (f"read x; {DRAW}; exit 3", "exited with status 3"),
    ],
)
@in_a_loop
async def test_a_program_that_fails_is_told_why(hall, script, cause):
    async with connect(hall.url) as bot:
        with pytest.raises(BotFailed) as failure:
            await Bridge(["sh", "-c", script], 60).play(await bot.create(*SOLO))
    assert cause in str(failure.value).removeprefix("sh -c ")


@in_a_loop
async def test_a_program_that_hangs_is_asked_whether_it_flushes(hall):
    async with connect(hall.url) as bot:
        with pytest.raises(BotFailed, match=r"no answer within 0\.1 s\. Does it flush"):
            await Bridge(["sleep", "600"], 0.1).play(await bot.create(*SOLO))


@in_a_loop
async def test_lines_may_be_written_as_on_windows(hall):
    script = r"""read x; printf '\357\273\277{"type": "finish"}\r\n\r\n'; cat >/dev/null"""
    async with connect(hall.url) as bot:
        last = await Bridge(["sh", "-c", script], 60).play(await bot.create(*SOLO))
    assert msgspec.to_builtins(last)["status"] == "over"


@in_a_loop
async def test_the_command_passes_errors_on_and_resigns_for_a_program_that_failed(hall):
    async with connect(hall.url) as ada:
        room = await ada.create(*DUEL, ["me", "open"])
        bridge = await asyncio.create_subprocess_exec(
            *BRIDGE,
            sys.executable,
            "-c",
            "1 / 0",
            env=os.environ | {"PATTERNHALL_URL": hall.url, "PATTERNHALL_ROOM": room.code},
            stderr=asyncio.subprocess.PIPE,
        )
        assert (await room.play(simple)).result.reason == "resigned"
        _, said = await bridge.communicate()
    assert b"ZeroDivisionError" in said and b"exited with status 1 in its game" in said
    assert bridge.returncode == 1
