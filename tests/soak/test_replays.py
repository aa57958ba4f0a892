"""A case's `again` command plays the same game, and its files show what happened."""

import json
import shlex
import sys
from pathlib import Path

from patternhall.tools.verify import verify
from tests.soak.running import outcome, start_soak

CRASHES_LATE = """
from patternhall.client import DrawGoal, DrawTile, Place, run

def choose(update):
    if update.view.board.count(0) < 6:
        raise KeyError("wild tile")
    if "draw_goal" in update.prompt.actions:
        return DrawGoal()
    return DrawTile() if update.view.drawn is None else Place(update.view.board.index(0))

run(choose, "pattern-king", "duel")
"""


def game_of(case):
    record = Path(case["record"]).read_bytes()
    verify(record)
    fields = json.loads(record)
    acts = [(move["seat"], move["action"]) for move in fields["moves"] if move["type"] == "act"]
    return fields["deal"], acts


def test_a_crash_comes_back_with_the_same_deal_and_the_same_moves(tmp_path):
    program = shlex.join([sys.executable, "-c", CRASHES_LATE])
    flags = ["--mix", "duel", "--levels", "normal", "--time-scale", "5", "--player", program]
    status, report = outcome(start_soak(tmp_path, [*flags, "--games", "3"]))
    assert (status, report["violations_by_check"]) == (1, {"player": 3})
    assert len({str(game_of(case)) for case in report["cases"]}) == 3
    assert report["moves"] == sum(len(game_of(case)[1]) for case in report["cases"]) > 60
    sent_by_program = 0
    for case in report["cases"]:
        assert "exited with status 1: KeyError: 'wild tile'\n" in case["violations"][0]["detail"]
        frames = [json.loads(line) for line in Path(case["frames"]).read_text().splitlines()]
        sent = [f["message"] for f in frames if (f["viewer"], f["way"]) == ("your program", "sent")]
        assert sent[-1]["action"]["type"] == "place"
        sent_by_program += sum(message["type"] == "act" for message in sent)
        record = json.loads(Path(case["record"]).read_text())
        (winner,) = record["result"]["winners"]
        assert record["seats"][winner]["name"] in ("soak", "Normal AI")
    player = report["player"]
    assert (player["games"], player["answered"], player["forfeits"]) == (3, sent_by_program, 0)

    agains = {c["game"]: start_soak(tmp_path, shlex.split(c["again"])[2:]) for c in report["cases"]}
    for case in report["cases"]:
        _, again = outcome(agains[case["game"]])
        assert game_of(again["cases"][0]) == game_of(case)
