import asyncio
import json
import sys
from contextlib import asynccontextmanager
from itertools import accumulate
from pathlib import Path

import pytest

from patternhall.cli import main
from patternhall.cli.certify import CASES
from patternhall.tools.certify.case_proxy import CaseProxy, Flaw
from patternhall.tools.certify.cases import judge_attempts
from patternhall.tools.certify.runner import Runner
from patternhall.tools.harness.private_server import PrivateServer

pytestmark = pytest.mark.xdist_group("certify")

CLIENT = [sys.executable, str(Path(__file__).with_name("flawed_client.py"))]
FLAWS = {
    "sends-text": ("plain", "unreadable frame"),
    "takes-the-centre": ("plain", "`illegal`"),
    "lingers": ("plain", "did not exit"),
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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = ["--unlimited", "--workers", "0", "--time-scale", "5"]
    with PrivateServer(tmp_path_factory.mktemp("certify"), flags) as running:
        yield running


@pytest.fixture
def no_patience_with_a_stall(tmp_path, monkeypatch):
    """Ends each wait once the client has said that it will do no more, and no sooner."""
    stalled, patiently = tmp_path / "stalled", CaseProxy.patiently

    async def expire(timeout):
        while not stalled.exists():
            await asyncio.sleep(0.02)
        timeout.reschedule(0)

    @asynccontextmanager
    async def until_it_stalls(*arguments, **named):
        async with patiently(*arguments, **named), asyncio.timeout(None) as timeout:
            watcher = asyncio.create_task(expire(timeout))
            try:
                yield
            finally:
                watcher.cancel()

    monkeypatch.setenv("STALLED", str(stalled))
    monkeypatch.setattr(CaseProxy, "patiently", until_it_stalls)


def verdicts(server, flaw, names):
    async def run_cases():
        runner = Runner(server, [*CLIENT, flaw], ["duel"])
        return [each async for each in runner.run_cases([CASES[name] for name in names], 4)]

    return asyncio.run(run_cases())


def test_without_a_flaw_the_client_passes_every_case(server):
    found = verdicts(server, "none", CASES)
    assert [(v.case, v.outcome, v.problem) for v in found] == [(c, "pass", None) for c in CASES]


def test_every_case_is_seen_to_fail():
    assert {case for case, _ in FLAWS.values()} == set(CASES)


@pytest.mark.usefixtures("no_patience_with_a_stall")
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_fails_its_case(server, flaw):
    case, problem = FLAWS[flaw]
    (verdict,) = verdicts(server, flaw, [case])
    assert verdict.outcome == "fail"
    assert problem in verdict.problem
    assert verdict.mend and verdict.frames


def test_patience_runs_out_by_itself(server):
    runner = Runner(server, ["sleep", "600"], ["duel"], patience=0.1)
    verdict = asyncio.run(runner.judge(CASES["plain"], ["duel"]))
    assert (verdict.outcome, verdict.problem) == ("fail", "no action of its counted within 0.1 s")


def test_a_busy_machine_hides_no_hammering_and_a_few_quick_tries_are_allowed():
    with pytest.raises(Flaw, match="120 times in an outage"):
        judge_attempts(list(accumulate([0.01, 0.2, 0.4] * 40)))
    judge_attempts(list(accumulate([0.051] * 120)))
    judge_attempts(list(accumulate([0.01] * 21 + [1])))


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
