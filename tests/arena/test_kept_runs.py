"""A kept run grows, notices changed players, and has a page."""

import json
import shutil
from pathlib import Path

import pytest

from patternhall.cli import main
from tests.arena.test_tournament import KING, arena
from tests.examples.test_examples import LINE_BOT

RELEASED = Path(__file__).with_name("release-1.1.0")
BOT = "patternhall bridge -- perl bot.pl"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(LINE_BOT[1], "bot.pl")


def test_more_games_and_players_give_the_result_of_one_run(capsys):
    arena(capsys, BOT, "greedy", "--games", "2", *KING, "--out", "run")
    words = "easy", BOT, "greedy", "--games", "4", *KING
    grown, said = arena(capsys, *words, "--out", "run")
    assert "10 games now, and 2 kept" in said
    for player, same in zip(grown["players"], arena(capsys, *words)[0]["players"], strict=True):
        assert player | {"lost": None} == same | {"lost": None}  # The games' numbers differ.
    assert "0 games now, and 12 kept" in arena(capsys, *words, "--out", "run")[1]
    assert "the player easy" in arena(capsys, *words[1:], "--out", "run", status=1)[1]
    assert "4 a pairing" in arena(capsys, *words, "--games", "2", "--out", "run", status=1)[1]


def test_a_changed_player_is_refused_or_plays_its_games_again(capsys):
    words = BOT, "greedy", "easy", "--games", "2", *KING, "--out", "run"
    arena(capsys, *words)
    Path("bot.pl").write_text("die '<b>oh'")
    assert "bot.pl has changed" in arena(capsys, *words, status=1)[1]
    report, said = arena(capsys, *words, "--redo-changed", "--on-crash", "loss")
    assert "4 games now, and 2 kept" in said
    assert (report["players"][0]["crashes"], report["players"][0]["score"]) == (4, 0)
    assert [log.read_text()[:5] for log in Path("run/logs").glob("*/*")] == ["<b>oh"] * 4
    page = Path("run/index.html").read_text()
    assert "&lt;b&gt;oh" in page and "<b>oh" not in page


def test_a_program_that_changes_during_the_run_stops_it(capsys):
    Path("bot.sh").write_text("echo >> bot.sh; exec perl bot.pl\n")
    words = "patternhall bridge -- sh bot.sh", "easy", *KING, "--out", "run"
    report, said = arena(capsys, *words, status=1)
    assert report["games"] == 0 and "bot.sh was changed during the run" in said


def test_a_bad_import_loses_its_games(capsys):
    Path("bad.py").write_text("import nowhere")
    report, _ = arena(capsys, "bad:choose", "easy", "--games", "2", "--on-crash", "loss", *KING)
    assert (report["losses"], report["players"][0]["crashes"]) == (2, 2)


def test_a_folder_of_release_1_1_0_opens_and_grows(capsys):
    shutil.copytree(RELEASED, "run")
    words = "easy", "greedy", "weak=easy", "--games", "4", *KING, "--out", "run"
    _, said = arena(capsys, *words)
    assert "6 games now, and 6 kept" in said and "version 1.1.0" in said
    assert Path("run/games.jsonl").read_text().startswith((RELEASED / "games.jsonl").read_text())


def test_the_text_of_thirty_players_fits_the_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    players = [f"{'a-long-name-' * 4}{number}=easy" for number in range(30)]
    assert main(["arena", *players, "--gauntlet", "--games", "2", *KING, "--out", "run"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 80 and sum("%" in line for line in lines) == 31
    assert len(json.loads(Path("run/run.json").read_text())["checksums"]) == 30
