import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from patternhall.cli import main
from patternhall.tools.harness.private_server import PrivateServer

ROOT = Path(__file__).parents[2]
QUICKSTART = [sys.executable, str(ROOT / "examples/quickstart.py")]
KING_BOT = [sys.executable, str(ROOT / "examples/king_bot.py")]
JS_BOT = ["node", str(ROOT / "examples/bot.js")]
LINE_BOT = ["perl", str(ROOT / "examples/line_bot.pl")]
BRIDGE = [sys.executable, "-m", "patternhall.cli", "bridge", "--"]

pytestmark = pytest.mark.xdist_group("examples")
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (ROOT / "node_modules/ws").exists()), reason="needs Node"
)


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with PrivateServer(tmp_path_factory.mktemp("hall"), ["--time-scale", "50"]) as running:
        yield running


def output(command, hall):
    environment = os.environ | {"PATTERNHALL_URL": hall.url, "PATTERNHALL_ROOM": ""}
    return subprocess.check_output(command, env=environment, text=True, timeout=120)


def test_the_quickstart_plays_the_ai_and_prints_the_game(hall):
    printed = output(QUICKSTART, hall)
    assert printed.count("RoundOver(") == 6
    assert "reason='finished'" in printed.splitlines()[-1]


@needs_node
def test_the_javascript_bot_opens_a_game_of_its_own(hall):
    assert json.loads(output([*JS_BOT, "practice"], hall))["winners"] == [0]


def certify(capsys, command, *flags):
    status = main(["certify", "--json", "--time-scale", "3", "--jobs", "8", *flags, "--", *command])
    cases = json.loads(capsys.readouterr().out)["cases"]
    assert (status, [case for case in cases if case["outcome"] == "fail"]) == (0, [])
    return {(case["case"], case["mode"]) for case in cases if case["outcome"] == "skip"}


def test_the_quickstart_is_certified_and_declines_the_other_game(capsys):
    assert certify(capsys, QUICKSTART) == {("plain", "duel")}


def test_the_perl_bot_is_certified_through_the_bridge(capsys):
    assert certify(capsys, [*BRIDGE, *LINE_BOT]) == {("plain", "show")}


def test_the_king_bot_plays_both_modes(capsys):
    """Its connection is the quickstart's, which takes the hard cases."""
    assert certify(capsys, KING_BOT, "--mode=duel", "--mode=high-score", "--case=plain") == set()


@needs_node
def test_the_javascript_bot_is_certified_in_every_mode(capsys):
    modes = ["show", "race", "practice", "daily", "duel", "high-score"]
    assert certify(capsys, JS_BOT, *(f"--mode={mode}" for mode in modes)) == set()
