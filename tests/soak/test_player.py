"""A program is blamed for its own faults, and for nothing else."""

import asyncio
import shlex
import sys
import time
from collections import defaultdict

import pytest

from patternhall.tools.soak.game import Game
from patternhall.tools.soak.plans import MODE_NAMED, Contender, Plan, Settings
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.figures import figures
from patternhall.tools.soak.targets.remote import RemoteTarget
from tests.soak.running import context_for, outcome, start_soak

GOOD = """
from patternhall.client import GiveUp, run
run(lambda update: GiveUp(), "hidden-patterns", "race")
"""
IDLE = """
import asyncio, os
from patternhall.client import connect

async def main():
    async with connect() as client:
        room = await client.join(os.environ["PATTERNHALL_ROOM"])
        while room.update.status != "over":
            await asyncio.sleep(0.1)

asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def steady_bots(monkeypatch):
    monkeypatch.setattr("patternhall.tools.soak.bot.ODD_MOVES", {})


def play(server, command, mode, level, options=None, beside=None, patience_s=90):
    """Plays one game, and gives its violations in words, and the report."""

    async def scenario():
        settings = Settings(1, None, 1, 1, {}, player=tuple(command), patience_s=patience_s)
        context = context_for(settings, RemoteTarget(server.url), 40)
        context.lag.note(0, float("inf"))
        context.lag.heard_at = float("inf")
        seats = Contender("bot", level), Contender("program")
        plan = Plan(1, MODE_NAMED[mode], options or {}, seats, False, False)
        game = Game(context, plan, defaultdict(context.guests.new))
        played, _ = await asyncio.gather(
            game.play(), beside(context, game) if beside else asyncio.sleep(0)
        )
        context.findings.add_game(played)
        told = [f"{check}: {detail}" for check, detail in played.violations]
        return told, figures(context.findings, Invocation([], []), None)

    return asyncio.run(scenario())


def test_a_failing_program_is_blamed_and_the_server_is_not(tmp_path):
    flags = ["--games", "2", "--mix", "duel", "--player", "sh -c 'echo oops; exit 4'"]
    status, report = outcome(start_soak(tmp_path, flags))
    assert (status, report["violations_by_check"]) == (1, {"player": 2})
    assert report["cases"][0]["violations"][0]["detail"].endswith("exited with status 4: oops")


def test_a_good_program_that_an_outage_kept_from_its_seat_is_started_again(fast_server, tmp_path):
    mark, good = tmp_path / "tried", shlex.join([sys.executable, "-c", GOOD])
    script = f"[ -e {mark} ] && exec {good}; touch {mark}; "
    script += f"while [ ! -e {mark}2 ]; do sleep 0.05; done; exit 1"

    async def outage(context, game):
        while not mark.exists():
            await asyncio.sleep(0.02)
        with context.lag.outage():
            (tmp_path / "tried2").touch()

    told, report = play(fast_server, ["sh", "-c", script], "race", "perfect", beside=outage)
    assert (told, report["player"]["answered"], report["player"]["lapsed"]) == ([], 1, 0)


def test_a_program_that_never_moves_is_blamed_for_its_lapses(fast_server):
    command = [sys.executable, "-c", IDLE]
    (told,), report = play(fast_server, command, "duel", "easy", {"turn_seconds": 10})
    assert told.startswith("player: the program never moved")
    assert report["player"]["answered"] == 0 < report["player"]["lapsed"]
    assert report["player"]["forfeits_by_reason"] == {"timeout": 1}
    assert report["lapsed_prompts"]["program"] == report["player"]["lapsed"]


def test_a_program_that_holds_up_a_game_with_no_clock_is_blamed(fast_server):
    async def lose_patience_at_its_turn(context, game):
        while (game._creator.latest.get("view") or {}).get("turn") != 1:
            await asyncio.sleep(0.02)
        game._watchdog.reschedule(time.monotonic())

    command = [sys.executable, "-c", IDLE]
    (told,), _ = play(fast_server, command, "duel", "easy", beside=lose_patience_at_its_turn)
    assert told.startswith("player: ")
    assert "left its prompt unanswered" in told


def test_a_program_that_exits_at_once_is_blamed_without_waiting_for_it(tmp_path):
    flags = ["--games", "1", "--mix", "duel", "--player", "true", "--patience", "9999"]
    _, report = outcome(start_soak(tmp_path, flags))
    told = {"check": "player", "detail": "true exited too early, and never took its seat"}
    assert [case["violations"] for case in report["cases"]] == [[told]]
