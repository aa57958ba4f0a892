"""The checks can fail: each bug in planted/ is put into a real server, and the soak reports it."""

import json
import re
from pathlib import Path

import pytest

from patternhall.tools.verify import verify
from tests.soak.running import PLANTED, outcome, start_soak


def soak_with(bug, folder, flags, **environment):
    flags = ["--features", "none", *flags.split()]
    process = start_soak(folder, flags, PYTHONPATH=str(PLANTED), PLANTED=bug, **environment)
    status, report = outcome(process)
    assert status == 1
    assert report["violations"] == sum(report["violations_by_check"].values()) > 0
    told = [f"{v['check']}: {v['detail']}" for c in report["cases"] for v in c["violations"]]
    return report, "\n".join(told)


def test_acknowledging_before_the_commit(tmp_path):
    flags = "--games 6 --mix duel --levels easy --faults sigkill"
    report, told = soak_with("acknowledging_before_the_commit", tmp_path, flags)
    # A bot whose action was lost plays the same again, and that is acknowledged a second time.
    assert {"lost", "twice"} & set(report["violations_by_check"])
    assert "was acknowledged" in told


def test_a_face_down_card_leaked_by_the_engine_that_the_soak_shares(tmp_path):
    flags = "--games 8 --mix duel --levels easy"
    report, told = soak_with("leaked_face_down_card", tmp_path, flags, PLANTED_IN_SOAK="1")
    assert list(report["violations_by_check"]) == ["secret"]
    assert "the face-down goal" in told


def test_a_duplicate_applied_twice(tmp_path):
    flags = "--games 10 --mix practice --levels hard --faults resend"
    report, _ = soak_with("duplicate_applied_twice", tmp_path, flags)
    assert report["violations_by_check"]["twice"]


@pytest.mark.parametrize(("shared", "sign"), [("", "the moves lead to"), ("1", "but we count")])
def test_a_wrong_score_whether_or_not_the_soaks_engine_agrees(tmp_path, shared, sign):
    flags = "--games 2 --mix show --levels perfect --time-scale 40"
    report, told = soak_with("wrong_score", tmp_path, flags, PLANTED_IN_SOAK=shared)
    assert report["violations_by_check"]["outcome"]
    assert sign in told


def test_a_leaked_timer_and_an_error_in_the_servers_log(tmp_path):
    flags = "--games 3 --mix practice --levels perfect --patience 6"
    report, told = soak_with("leaked_timer logged_error", tmp_path, flags)
    assert report["after"]["timers"] == report["before"]["timers"] + 3
    assert "leak: timers" in told
    assert "server: the server logged an error: ZeroDivisionError: planted\n" in told


def test_a_clock_that_runs_out_early(tmp_path):
    flags = "--games 1 --mix practice --levels perfect --time-scale 1.5"
    _, told = soak_with("fast_clock", tmp_path, flags)
    assert "clock: move 1: the clock ran out" in told


def test_turns_that_run_out_while_the_server_is_frozen(tmp_path):
    flags = "--games 3 --mix show --levels normal --time-scale 40 --faults freeze-server"
    _, told = soak_with("standstill_that_goes_unnoticed", tmp_path, flags)
    assert re.search(r"clock: move \d+: the clock ran out while the server stood still", told)


def test_a_game_that_is_lost_when_everyone_is_cut_off(tmp_path):
    flags = "--games 4 --mix show --levels easy --time-scale 40 --faults cut-off"
    _, told = soak_with("leaving_together_loses_the_game", tmp_path, flags)
    assert "it was put out as 'abandoned', though it played on" in told


def test_a_game_that_never_ends_comes_with_its_frames_and_a_way_to_run_it_again(tmp_path):
    flags = "--games 1 --first 7 --mix practice --patience 3"
    report, told = soak_with("clock_that_never_runs_out", tmp_path, flags)
    assert "stuck: nothing moved" in told
    again = "--first 7 --games 1"
    case = next(case for case in report["cases"] if case["game"])
    assert (
        case["again"]
        == "patternhall soak --seed 1 --mix practice --patience 3 --features none " + again
    )
    frames = [json.loads(line) for line in Path(case["frames"]).read_text().splitlines()]
    got = [
        frame["message"] for frame in frames if (frame["viewer"], frame["way"]) == ("bot 1", "got")
    ]
    assert (got[0]["token"], got[-1]["view"]["phase"]) == ("(hidden)", "countdown")
    assert verify(Path(case["record"]).read_bytes())
    assert case["room"] in Path(case["frames"]).with_name("report.html").read_text()
