"""Several players, functions as players, and runs that are kept and resumed."""

import json
import shlex
import signal
import subprocess
import sys
from itertools import combinations
from random import Random

import pytest

from patternhall.cli import main
from patternhall.tools.arena.ratings import PairScore, rate
from patternhall.tools.arena.strength import expected_score
from patternhall.tools.verify import verify
from tests.support.wire import eventually

KING = "--game", "pattern-king", "--jobs", "1"
BOT = """
import msgspec, os, pathlib, random, time
from patternhall.offline import Game

with open("loads", "a") as loads:
    loads.write("x")

def any_move(update):
    return random.choice(Game.from_update(update).legal_actions(update.seat))

def with_numpy(update):
    import numpy
    move = any_move(update)
    numbers = {f: numpy.int64(n) for f in ("slot", "cell") if (n := getattr(move, f, 0))}
    return msgspec.structs.replace(move, **numbers)

def fails_in_seat_1(update):
    return any_move(update) if update.seat == 0 else 1 / 0

def fails_late(update):
    return any_move(update) if update.seq < 9 else 1 / 0

def dies(update):
    os._exit(3)

def hangs(update):
    time.sleep(0.5)

def waits_when_told(update):
    kept = pathlib.Path("cut/games.jsonl")
    while pathlib.Path("wait").exists() and kept.stat().st_size:
        time.sleep(0.05)
    return any_move(update)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path


def arena(capsys, *words, status=0):
    assert main(["arena", *words, "--json"]) == status
    said = capsys.readouterr()
    return json.loads(said.out or "null"), said.err


def kept(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*.json*") if file.stem != "run"}


def test_a_round_robin_rates_everyone_and_keeps_records_that_verify(capsys, folder):
    words = ["perfect", "weak=easy", "normal", "--games", "4", "--jobs", "1", "--out", "run"]
    report, _ = arena(capsys, *words)
    best, weak, middle = report["players"]
    assert [(p["name"], p["games"]) for p in report["players"]] == [
        ("perfect", 8),
        ("weak", 8),
        ("normal", 8),
    ]
    assert weak["elo"] < middle["elo"] < best["elo"]
    assert all(p["elo_low"] < p["elo"] < p["elo_high"] for p in report["players"])
    lines = [json.loads(line) for line in (folder / "run/games.jsonl").read_text().splitlines()]
    assert [line["number"] for line in lines] == list(range(1, 13))
    for line in lines:
        assert (
            verify((folder / "run" / line["record"]).read_bytes()).result.scores == line["scores"]
        )

    assert main(["arena", *words]) == 0
    text = capsys.readouterr().out
    assert "4-0-0" in text
    assert f"lost    weak: {weak['lost'][0]:06}.json" in text
    _, complaint = arena(capsys, *words, "--seed", "1", status=1)
    assert "holds a different run (it differs in: seed)" in complaint


def test_in_a_gauntlet_the_others_meet_only_the_first_and_options_reach_the_game(capsys, folder):
    flags = "--gauntlet", "--games", "2", "--option", "center=wild", "--out", "run"
    report, _ = arena(capsys, "easy", "greedy", "easy", *flags, *KING)
    assert [p["games"] for p in report["players"]] == [4, 2, 2]
    assert verify((folder / "run/records/000001.json").read_bytes()).options["center"] == "wild"


def test_a_function_is_loaded_once_and_its_chance_follows_from_the_seed(capsys, folder):
    words = "bot:any_move", "bot.py:any_move", "--games", "4", *KING
    first, _ = arena(capsys, *words)
    assert (folder / "loads").read_text() == "xx"
    assert arena(capsys, *words)[0] == first


@pytest.mark.parametrize("path", ["my bots/12:30/bot.v2.py", "lr=0.1/twin.py"])
def test_a_function_comes_from_just_the_file_that_is_named(capsys, folder, path):
    file = folder / path
    file.with_suffix("").mkdir(parents=True)
    (file.with_suffix("") / "__init__.py").touch()
    words = f"{path}:any_move", "greedy", "--games", "2", *KING
    file.write_text(BOT)
    assert arena(capsys, *words)[0]["a"] == words[0]


def test_a_functions_missing_file_gets_one_line(capsys):
    _, complaint = arena(capsys, "v2=bto.py:any_move", "easy", *KING, status=1)
    assert complaint == "patternhall: cannot load 'bto.py:any_move': there is no file 'bto.py'\n"


def test_a_function_may_answer_with_numpys_integers(capsys):
    report, _ = arena(capsys, "bot:with_numpy", "easy", "--games", "2", *KING)
    assert [player["games"] for player in report["players"]] == [2, 2]


def test_a_crash_stops_the_run_with_the_score_and_a_way_to_replay_it(capsys):
    words = "easy", "greedy", "bot:fails_in_seat_1", "--games", "2", *KING
    report, complaint = arena(capsys, *words, status=1)
    assert report["games"] == 2
    assert "in game 3" in complaint
    assert "ZeroDivisionError" in complaint
    again = shlex.split(complaint.partition("to replay it: ")[2])
    assert main(again[1:]) == 1
    assert "after 0 games, in game 3" in capsys.readouterr().err


def test_crashes_and_overruns_can_count_as_losses(capsys):
    flags = "--gauntlet", "--games", "2", "--on-crash", "loss", *KING
    report, _ = arena(capsys, "easy", "bot:dies", "bot:fails_in_seat_1", *flags)
    assert [(p["crashes"], p["overruns"]) for p in report["players"]] == [(0, 0), (2, 0), (1, 0)]
    assert report["players"][1]["score"] == 0
    report, _ = arena(capsys, "bot:hangs", "easy", "--games", "2", "--move-ms", "50", *KING)
    assert (report["losses"], report["players"][0]["overruns"]) == (2, 2)


def test_no_game_is_won_by_failing_later_than_the_rival(capsys, folder):
    (folder / "bad.py").write_text("import nowhere")
    players = "bot.py:any_move", "bot:fails_in_seat_1", "bad:choose", "late=bot:fails_late"
    flags = "--games", "2", "--on-crash", "loss", "--out", "run", *KING
    report, _ = arena(capsys, *players, *flags)
    sound, half_sound, *broken = report["players"]
    assert sound["against"]["bad:choose"]["wins"] == sound["against"]["late"]["wins"] == 2
    assert half_sound["against"]["late"] == {"games": 2, "wins": 1, "draws": 0, "losses": 1}
    assert [(p["score"], p["crashes"]) for p in broken] == [(0, 6), (0, 6)]
    assert verify((folder / "run/records/000012.json").read_bytes()).result.winners == []
    assert arena(capsys, *players, *flags)[0] == report


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_that_was_stopped_resumes_to_the_result_of_an_unbroken_one(capsys, folder, how):
    words = "bot:waits_when_told", "easy", "--games", "6", *KING
    (folder / "wait").touch()
    command = [sys.executable, "-m", "patternhall.cli", "arena", *words, "--out", "cut"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        games = folder / "cut/games.jsonl"
        eventually(lambda: games.exists() and games.stat().st_size)
        running.send_signal(how)
        assert ("against easy" in running.stdout.read()) == (how == signal.SIGTERM)
    (folder / "wait").unlink()
    with games.open("a") as torn:
        torn.write('{"number": 3, "de')
    resumed, said = arena(capsys, *words, "--out", "cut")
    assert "resuming after 2 games" in said
    assert resumed == arena(capsys, *words, "--out", "whole")[0]
    assert kept(folder / "cut") == kept(folder / "whole")


def test_a_command_is_never_misread(capsys, folder):
    for name in ("king", "king v2"):
        (folder / name).write_text("#!/bin/sh\ntouch ran\n")
        (folder / name).chmod(0o755)
    assert "quote" in arena(capsys, f"{folder}/king v2", "easy", *KING, status=1)[1].lower()
    assert not (folder / "ran").exists()
    complaint = arena(capsys, "bot.py", "normal", status=1)[1]
    assert "python bot.py" in complaint
    assert "bot.py:choose" in complaint


@pytest.mark.parametrize("shared", [0, 0.7])
def test_a_ratings_interval_covers_the_truth_about_19_times_in_20(shared):
    rng, truth, covered = Random(0), (-150, -20, 40, 130), []
    for _ in range(150):
        pairs = []
        for deal in range(60):
            for a, b in combinations(range(4), 2):
                wins = [rng.random() < expected_score(truth[a] - truth[b]) for _ in range(2)]
                pairs.append(PairScore(deal, a, b, wins[0] + wins[rng.random() >= shared]))
        covered += [r.low <= truth[player] <= r.high for player, r in rate(pairs).items()]
    assert 0.92 <= sum(covered) / len(covered) <= 0.99
