import json
import shlex
import sys

import pytest

from patternhall.cli import main
from patternhall.tools.arena import bot_seat
from tests.certify.test_certify import CLIENT
from tests.examples.test_examples import JS_BOT, KING_BOT, QUICKSTART, needs_node


def arena(capsys, a, b, game, *flags):
    players = [each if isinstance(each, str) else shlex.join(each) for each in (a, b)]
    assert main(["arena", *players, "--game", game, "--games", "2", "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_command_plays_the_ai_and_the_seed_repeats_the_run(capsys):
    first = arena(capsys, QUICKSTART, "hard", "hidden-patterns")
    assert first["wins"] == 2
    assert first == arena(capsys, QUICKSTART, "hard", "hidden-patterns")
    assert first != arena(capsys, QUICKSTART, "hard", "hidden-patterns", "--seed", "1")


def test_a_command_against_itself_shows_that_deals_are_paired(capsys):
    command = [*CLIENT, "none"]
    report = arena(capsys, command, command, "pattern-king", "--jobs", "1")
    assert (report["games"], report["score"], report["margin"]) == (2, 0.5, 0)


@needs_node
@pytest.mark.parametrize("command", [JS_BOT, KING_BOT], ids=["js", "python"])
def test_the_examples_beat_a_bot_that_does_not_look(capsys, command):
    assert arena(capsys, command, [*CLIENT, "none"], "pattern-king")["margin"] > 0


def script(body):
    text = f"""
import asyncio, os, patternhall.client
async def main():
    async with patternhall.client.connect() as client:
        room = await client.join(os.environ["PATTERNHALL_ROOM"])
        {body}
        async for _ in room.updates():
            pass
asyncio.run(main())
"""
    return [sys.executable, "-c", text]


def test_a_command_that_resigns_loses(capsys):
    assert arena(capsys, script("await room.resign()"), "easy", "hidden-patterns")["losses"] == 2


def test_the_turns_of_a_silent_command_lapse(capsys, monkeypatch):
    monkeypatch.setattr(bot_seat, "clock_seconds", lambda match: 0.005)
    report = arena(capsys, script("pass"), "perfect", "hidden-patterns")
    assert report["losses"] == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sh -c 'echo oops; exit 7'", "easy", "--game", "hidden-patterns"], "status 7"),
        (["./nowhere", "easy", "--game", "hidden-patterns"], "no such program"),
        (["sh -c true", "easy"], "--game"),
    ],
)
def test_a_failing_command_stops_the_run_with_its_cause(capsys, words, cause):
    assert main(["arena", *words, "--games", "4", "--jobs", "2"]) == 1
    assert cause in capsys.readouterr().err
