"""What a nightly job needs: thresholds, files for machines, a comparison, and memory's trend."""

import json
from xml.etree import ElementTree

import pytest

from patternhall.cli import main
from patternhall.tools.soak.findings import Findings, Played
from patternhall.tools.soak.plans import MODE_NAMED, Plan
from patternhall.tools.soak.report.cases import Invocation, save
from patternhall.tools.soak.report.memory import memory
from patternhall.tools.soak.report.reporter import Reporter
from patternhall.tools.soak.timeline import Timeline
from patternhall.tools.soak.violation import Violation


def failures(folder):
    tests = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return {test.get("name"): test[0].text for test in tests if len(test)}


def test_a_threshold_fails_a_run_that_has_no_violation(fast_server, tmp_path, capsys):
    (tmp_path / "report.json").write_text('{"games": 1, "latency_ms": {"p99": 0.001}}')
    flags = f"--url {fast_server.url} --games 1 --mix high-score --levels easy --features none"
    flags += f" --report {tmp_path} --compare {tmp_path}/report.json"
    flags += " --fail-if change_percent.latency_ms.p99>20 --fail-if games!=1"
    assert main(["soak", *flags.split()]) == 1
    assert "Failed 1 of its thresholds. No violations in 1 game" in capsys.readouterr().out
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["finished"], report["passed"]) == (True, False)
    assert {"version", "started_at"} < report.keys()
    assert report["command"].endswith("--fail-if 'games!=1'")
    assert report["earlier"]["latency_ms"]["p99"] == 0.001
    assert list(failures(tmp_path)) == ["change_percent.latency_ms.p99>20"]


@pytest.mark.parametrize(
    ("condition", "fails"),
    [
        ("latency_ms.p99>200", True),
        ("latency_ms.p99 >= 2e3", False),
        ("games_by_mode.duel<1", True),
        ("violations_by_check.leak>0", False),
        ("after.rooms>0", True),
        ("memory_mib.server.quarters.3>500", True),
    ],
)
def test_a_missing_count_is_zero_and_a_missing_measurement_is_no_pass(condition, fails):
    findings = Findings(ended=True)
    findings.timeline.now().latency.add(1.05)
    report = Reporter(Invocation([], []), None, [condition], None, ()).report(findings)
    assert report["passed"] != fails


@pytest.mark.parametrize(("limit", "passes"), [("<-20", True), (">1000", False)])
def test_a_rise_from_a_night_that_played_nothing_is_no_fall(limit, passes):
    earlier = Reporter(Invocation([], []), None, [], None, ()).report(Findings())
    condition = f"change_percent.moves_per_second{limit}"
    reporter = Reporter(Invocation([], []), None, [condition], earlier, ())
    assert reporter.report(Findings(ended=True, moves=30))["passed"] == passes


def test_the_files_of_a_run_that_is_still_going_are_whole_and_do_not_pass(tmp_path):
    findings = Findings()
    findings.add_case([Violation("server", "<b>\x00\x1b[2J\udc80")])
    Reporter(Invocation([], []), tmp_path, [], None, ()).keep_current(findings)
    assert json.loads((tmp_path / "report.json").read_text())["violations"] == 1
    assert list(failures(tmp_path)) == ["finished", "server"]
    assert "<b>" in failures(tmp_path)["server"]


def test_last_nights_record_does_not_pass_for_that_of_a_game_that_has_none(tmp_path):
    plan = Plan(1, MODE_NAMED["duel"], {}, (), False, False)
    save(Played(plan, record_json=b"{}"), tmp_path)
    save(Played(plan), tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["game-1.frames.jsonl"]


def test_warming_up_is_flat_and_a_slow_leak_is_not():
    timeline = Timeline()
    for second in range(1200):
        timeline.at(second).soak_bytes = (60 + min(second, 100) // 5) << 20
        timeline.at(second).server_bytes = int((80 + 30 * second / 3600) * 2**20)
    sides = memory(timeline)
    assert (sides["soak"].quarters, sides["soak"].growth_per_hour) == ([80] * 4, 0)
    assert sides["server"].growth_per_hour == pytest.approx(30, abs=0.5)
