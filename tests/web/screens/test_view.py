"""`patternhall view`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from patternhall.cli import main
from patternhall.tools.harness.launcher import Child

RECORDS = Path(__file__).parents[2] / "verify" / "format-1"


def test_a_released_record_opens_in_the_replay_and_the_review_and_leaves_nothing(visit, tmp_path):
    command = [sys.executable, "-m", "patternhall.cli", "view", "--no-browser"]
    places = {"TMPDIR": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    with Child(
        [*command, str(RECORDS / "duel.json")], stdout=subprocess.PIPE, env=os.environ | places
    ) as view:
        replay, review = (view.stdout.readline().decode().split()[1] for _ in range(2))
        assert replay.startswith("http://127.0.0.1:")
        ann = visit(None)
        ann.page.goto(replay)
        expect(ann.find(".stepper")).to_be_visible()
        expect(ann.button("Share").or_(ann.find(".flag"))).to_have_count(0)
        ann.page.goto(review)
        expect(ann.find(".review .moves button").first).to_be_visible()
        ann.page.goto("about:blank")
        view.send_signal(signal.SIGINT)
        assert view.wait(60) == 0
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_record_is_refused(tmp_path, capsys):
    (tmp_path / "game.json").write_text("{}")
    assert main(["view", str(tmp_path / "game.json")]) == 1
    assert "not a game's record" in capsys.readouterr().err


def test_a_released_arenas_folder_opens_with_its_replays(visit):
    folder = RECORDS.parents[1] / "arena" / "release-1.1.0"
    command = [sys.executable, "-m", "patternhall.cli", "view", "--no-browser", str(folder)]
    with Child(command, stdout=subprocess.PIPE) as view:
        results, ann = view.stdout.readline().decode().split()[1], visit(None)
        for game in "lost 2", "won 3":
            ann.page.goto(results)
            expect(ann.find("#standings tr")).to_have_count(4)
            ann.find("#standings").get_by_role("link", name="easy").click()
            ann.page.get_by_role("link", name=game).click()
            expect(ann.find(".stepper")).to_be_visible()
        ann.page.goto("about:blank")
        assert view.stop(signal.SIGINT) == 0
