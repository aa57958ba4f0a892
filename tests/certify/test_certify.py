import asyncio
import json
import sys
from pathlib import Path

import pytest

from patternhall.cli import main
from patternhall.cli.certify import CASES
from patternhall.tools.certify.runner import Runner
from patternhall.tools.harness.private_server import PrivateServer

pytestmark = pytest.mark.xdist_group("certify")

CLIENT = [sys.executable, str(Path(__file__).with_name("flawed_client.py"))]
FLAWS = {
    "sends-text": ("plain", "unreadable frame"),
    "takes-the-centre": ("plain", "`illegal`"),
    "lingers": ("plain", "still running"),
    "answers-only-once": ("lost-action", "did not answer its prompt again"),
    "fears-applied": ("drop-before-ack", "exited with status 1"),
    "forgets-token": ("drop-before-ack", "`room_full`"),
    "never-rejoins": ("drop-after-ack", "no action of its counted after the socket dropped"),
    "fears-stale": ("lapsed-prompt", "exited with status 1"),
    "insists": ("lapsed-prompt", "kept answering prompt 1"),
    "fears-repeats": ("repeated-update", "exited with status 1"),
    "strict-fields": ("unknown-fields", "exited with status 1"),
    "strict-types": ("unknown-messages", "exited with status 1"),
    "mixes-prompts": ("two-rooms", "while a second room had prompts"),
    "stops-for-any-room": ("two-rooms", "exited with status 0 before the game was over"),
    "ignores-retry-ms": ("limit", "though `retry_ms` was"),
    "drops-unavailable": ("unavailable", "did not answer its prompt again"),
    "reads-frames": ("fragments", "exited with status 1"),
    "no-pongs": ("ping", "did not answer a WebSocket ping"),
    "expects-a-finish": ("resignation", "exited with status 1 after the game ended"),
    "tries-once": ("restart", "exited with status 1"),
    "hammers": ("restart", "times in an outage"),
}
STALLS = {
    "mixes-prompts",
    "lingers",
    "answers-only-once",
    "never-rejoins",
    "drops-unavailable",
    "no-pongs",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = ["--unlimited", "--workers", "0", "--time-scale", "5"]
    with PrivateServer(tmp_path_factory.mktemp("certify"), flags) as running:
        yield running


def verdicts(server, flaw, names, patience=30):
    async def run_cases():
        runner = Runner(server, [*CLIENT, flaw], ["duel"], patience)
        return [each async for each in runner.run_cases([CASES[name] for name in names], 4)]

    return asyncio.run(run_cases())


def test_without_a_flaw_the_client_passes_every_case(server):
    found = verdicts(server, "none", CASES)
    assert [(v.case, v.outcome, v.problem) for v in found] == [(c, "pass", None) for c in CASES]


def test_every_case_is_seen_to_fail():
    assert {case for case, _ in FLAWS.values()} == set(CASES)


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_fails_its_case(server, flaw):
    case, problem = FLAWS[flaw]
    # A stall takes all the patience there is. On a busy machine, too little ends an earlier step.
    for patience in (1, 5, 30) if flaw in STALLS else (30,):
        (verdict,) = verdicts(server, flaw, [case], patience)
        if problem in (verdict.problem or ""):
            break
    assert verdict.outcome == "fail"
    assert problem in verdict.problem
    assert verdict.mend and verdict.frames


def test_a_flaw_fails_no_other_case(server):
    names = [name for name in CASES if name not in ("restart", "lapsed-prompt")]
    found = verdicts(server, "expects-a-finish", names)
    assert [verdict.case for verdict in found if verdict.outcome != "pass"] == ["resignation"]


def test_the_hard_cases_are_not_judged_once_a_plain_one_fails(server):
    plain, *hard = verdicts(server, "takes-the-centre", CASES)
    assert (plain.case, plain.outcome) == ("plain", "fail")
    assert [(v.case, v.outcome) for v in hard] == [(name, "skip") for name in list(CASES)[1:]]


def test_the_report_has_the_cause_the_mend_and_the_frames_but_no_token(capsys):
    words = ["--mode", "duel", "--case", "limit", "--case", "ping"]
    assert main(["certify", *words, "--", *CLIENT, "ignores-retry-ms"]) == 1
    report = capsys.readouterr().out
    for part in ("FAIL  limit (duel): it sent again", "mend: After `limit`", '"retry_ms": 500'):
        assert part in report
    assert '"token": "(hidden)"' in report
    assert "pass  ping (duel)" in report
    assert report.endswith("1 passed, 1 failed, 0 skipped\n")


def test_a_program_that_declines_everything_is_not_certified(capsys):
    assert main(["certify", "--json", "--", "sh", "-c", "exit 3"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert {case["outcome"] for case in report["cases"]} == {"skip"}
    assert report["certified"] is False


def test_a_claimed_mode_cannot_be_declined(server):
    runner = Runner(server, ["sh", "-c", "exit 3"], ["duel"])
    assert asyncio.run(runner.judge(CASES["plain"], ["duel"])).outcome == "fail"


def test_a_missing_program_gets_one_line(capsys):
    assert main(["certify", "--", "./nowhere"]) == 1
    assert "no such program" in capsys.readouterr().err
