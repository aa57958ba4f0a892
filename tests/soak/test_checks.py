"""The checks pass real games, and object when any one thing in their frames is changed."""

import asyncio
import json
import re
from collections import defaultdict
from dataclasses import replace

import pytest

from patternhall.tools.replay import Replay
from patternhall.tools.soak.checks import clocks
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.checks.judge import judge
from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.game import Game
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.plans import MIX, MODE_NAMED, Contender, Plan, Settings
from patternhall.tools.soak.targets.remote import RemoteTarget
from patternhall.tools.soak.transcript import encode
from patternhall.tools.verify import read_record
from tests.soak.running import context_for

TIME_SCALE = 40
BOT, SPECTATOR = 0, -1


@pytest.fixture(scope="module")
def games(fast_server):
    async def play(name, level):
        settings = Settings(1, None, 1, 1, MIX)
        context = context_for(settings, RemoteTarget(fast_server.url), TIME_SCALE)
        plan = Plan(1, MODE_NAMED[name], {}, (Contender("bot", level),) * 2, False, True)
        return name, await Game(context, plan, defaultdict(Identity)).play()

    async def play_all():
        modes = {"show": "perfect", "race": "perfect", "duel": "easy"}
        return dict(await asyncio.gather(*(play(*mode) for mode in modes.items())))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("patternhall.tools.soak.bot.ODD_MOVES", {})
        return asyncio.run(play_all())


def verdict(game, participant=BOT, edit=lambda frames: frames, lag=None):
    """Gives what the checks say once one participant's frames have been through `edit`."""
    transcripts = list(game.transcripts)
    transcripts[participant] = replace(
        transcripts[participant], frames=edit(list(transcripts[participant].frames))
    )
    doctored = replace(game, transcripts=transcripts, violations=[])
    judge(doctored, TIME_SCALE, lag or always_behind())
    return "\n".join(f"{check}: {detail}" for check, detail in doctored.violations)


def always_behind():
    """Makes a lag that excuses any lateness, so that a slow machine changes no verdict."""
    lag = Lag()
    lag.note(0, float("inf"))
    return lag


def updates(frames, phase=None):
    """Finds the updates with events, without the first and the last."""
    return [
        index
        for index, frame in enumerate(frames)
        if frame.message.get("events") and phase in (None, frame.message["view"]["phase"])
    ][not phase : -1 if phase is None else None]


def with_update(phase, change):
    def edit(frames):
        index = updates(frames, phase)[0]
        update = frames[index].message
        change(update)
        frames[index] = frames[index]._replace(data=encode(update))
        return frames

    return edit


def test_real_games_pass(games):
    assert [verdict(game) for game in games.values()] == ["", "", ""]
    assert all(game.record.result.reason == "finished" for game in games.values())


@pytest.mark.parametrize(
    ("mode", "phase", "change", "objection"),
    [
        ("show", "turn", lambda u: u["view"].update(passes=5), "outcome: .*view.passes is 5"),
        ("show", "turn", lambda u: u["view"].update(count=4), "outcome: .*view.count is no field"),
        ("show", "turn", lambda u: u["view"].update(matches=[]), "secret: .*matches of a round"),
        ("show", "turn", lambda u: u.update(count=4), "secret: .*unknown field, 'count'"),
        ("show", "turn", lambda u: u.update(seq=10**6), "lost: .*no step of the record"),
        ("show", "turn", lambda u: u.update(clock_ms=10_000), "clock: .*clock_ms is 10000"),
        ("show", "turn", lambda u: u.update(deal_hash="0"), "record: .*deal_hash in play"),
        ("show", "turn", lambda u: u.update(seat=0), "outcome: .*update.seat is 0"),
        ("race", "search", lambda u: u["view"].update(found=["A1"]), "secret: .*a racer's finds"),
        ("duel", "place", lambda u: u["view"].update(drawn=1), "secret: .*face-down tile"),
    ],
)
def test_a_changed_update(games, mode, phase, change, objection):
    assert re.search(objection, verdict(games[mode], SPECTATOR, with_update(phase, change)))


@pytest.mark.parametrize(
    ("mode", "secret", "name"),
    [
        ("show", lambda record: record.salt, "the deal's salt"),
        ("show", lambda record: record.deal["sheets"][1]["board"], "the board of target 4"),
        ("race", lambda record: record.deal["targets"][2], "the arrows of target 3"),
        ("duel", lambda record: record.deal["goals"][-1], "a goal from the deck"),
        ("duel", lambda record: record.deal["tiles"], "the order of the tile deck"),
    ],
)
def test_a_secret_is_found_even_in_a_reply(games, mode, secret, name):
    def edit(frames):
        reply = {**frames[1].message, "debug": [secret(games[mode].record)]}
        return [frames[0], frames[1]._replace(data=encode(reply)), *frames[2:]]

    assert f"it holds {name}" in verdict(games[mode], BOT, edit)


def test_only_in_an_outage_may_an_update_catch_up_without_its_events(games):
    def edit(frames):
        skipped, caught_up = updates(frames)[3:5]
        update = frames[caught_up].message | {"events": []}
        frames[caught_up] = frames[caught_up]._replace(data=encode(update))
        del frames[skipped]
        return frames

    assert re.search("order: .*its events are", verdict(games["duel"], SPECTATOR, edit))
    lag = always_behind()
    lag.had_outage = lambda start, end: True
    assert verdict(games["duel"], SPECTATOR, edit, lag) == ""


def test_a_skipped_update(games):
    def edit(frames):
        del frames[updates(frames)[3]]
        return frames

    assert re.search("order: .*its events are", verdict(games["duel"], SPECTATOR, edit))


def test_an_old_update_that_comes_again(games):
    def edit(frames):
        return [*frames, frames[updates(frames)[0]]]

    assert re.search("order: .*came after step", verdict(games["duel"], SPECTATOR, edit))


def test_an_empty_update_in_a_race(games):
    def edit(frames):
        index = updates(frames)[0]
        empty = frames[index]._replace(data=encode({**frames[index].message, "events": []}))
        return [*frames[: index + 1], empty, *frames[index + 1 :]]

    assert re.search("secret: .*nothing new", verdict(games["race"], SPECTATOR, edit))


def test_an_update_that_comes_before_its_ok(games):
    def edit(frames):
        sent = next(i for i, frame in enumerate(frames) if frame.message["type"] == "act")
        ok = next(i for i in range(sent, len(frames)) if frames[i].message["type"] == "ok")
        frames[ok], frames[ok + 1] = frames[ok + 1], frames[ok]
        return frames

    assert re.search("order: .*before its `ok`", verdict(games["duel"], BOT, edit))


def test_a_late_clock_is_excused_by_measured_lag_and_by_nothing_else(games):
    frames = games["race"].transcripts[BOT].frames
    expiry = updates(frames, "search")[0]
    delayed = frames[:expiry] + [frame._replace(at=frame.at + 600) for frame in frames[expiry:]]

    def judged_with_lag(start_s, seconds):
        lag = Lag()
        lag.note(frames[expiry].at + start_s, frames[expiry].at + start_s + seconds)
        return verdict(games["race"], BOT, lambda _: delayed, lag)

    assert "s late" not in judged_with_lag(0, 600)
    assert "s late" in judged_with_lag(100, 100)
    assert "s late" in judged_with_lag(700, 600)


@pytest.mark.parametrize("phase", ["countdown", "reveal"])
def test_a_standstill_is_found_in_a_phase_that_prompts_nobody(games, phase):
    game = games["show"]
    record = json.loads(game.record_json)
    step = [match.state.phase for match in Replay(game.record).matches].index(phase)
    for move in record["moves"][step:]:
        move["at_ms"] += 4_000 * TIME_SCALE
    evidence = Evidence(read_record(json.dumps(record).encode()), [])
    found = [detail for _, detail in clocks.check(evidence, TIME_SCALE, always_behind())]
    assert f"move {step + 1}: the clock ran out while the server stood still" in found[0]


@pytest.mark.parametrize(("repeats", "objects"), [(2, False), (3, True)])
def test_a_tournament_may_show_its_game_twice_unasked_and_no_more(games, repeats, objects):
    def invite(frames):
        at = updates(frames)[0]
        update = frames[at].message | {"tournament": "T"}
        frames[at] = frames[at]._replace(data=encode(update))
        again = frames[at]._replace(data=encode(update | {"events": []}))
        return [*frames[: at + 1], *[again] * repeats, *frames[at + 1 :]]

    assert ("nothing new" in verdict(games["duel"], edit=invite)) == objects
