"""What a nightly job needs: thresholds, files for machines, a comparison, and memory's trend."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest

from patternhall.cli import main
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.plans import Settings
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.comparison import read_baseline
from patternhall.tools.soak.report.memory import memory
from patternhall.tools.soak.report.reporter import Reporter
from patternhall.tools.soak.timeline import Timeline
from patternhall.tools.soak.violation import FEATURES, Violation


def failures(folder):
    tests = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return {
        test.get("name"): test[0].text for test in tests if len(test) and test[0].tag != "skipped"
    }


def test_a_threshold_fails_a_run_that_has_no_violation(fast_server, tmp_path, capsys):
    (tmp_path / "report.json").write_text('{"games": 1, "latency_ms": {"p99": 0.001}}')
    flags = f"--url {fast_server.url} --games 1 --mix high-score --levels easy --features none"
    flags += f" --report {tmp_path} --compare {tmp_path}/report.json"
    flags += " --fail-if change_percent.latency_ms.p99>20 --fail-if games!=1"
    assert main(["soak", *flags.split()]) == 1
    assert "Failed --fail-if change_percent.latency_ms.p99>20: it is " in capsys.readouterr().out
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["finished"], report["passed"]) == (True, False)
    assert {"version", "started_at"} < report.keys()
    assert report["command"].endswith("--fail-if 'games!=1'")
    assert report["earlier"]["latency_ms"]["p99"] == 0.001
    assert list(failures(tmp_path)) == ["change_percent.latency_ms.p99>20"]
    assert "p99&gt;20: it is" in (tmp_path / "report.html").read_text().partition("<h1")[2][:99]
    skipped = ElementTree.parse(tmp_path / "junit.xml").iterfind(".//testcase[skipped]")
    assert {test.get("name") for test in skipped} == {"leak", "player", *FEATURES}

    # The failed run is no baseline for the next: its own baseline is.
    baseline = read_baseline(tmp_path, Invocation([], []))
    assert baseline["latency_ms"]["p99"] == 0.001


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


def test_a_run_that_cannot_start_leaves_none_of_last_nights_files(tmp_path):
    for name in ("report.json", "report.html", "junit.xml", "game-7.record.json", "notes.txt"):
        (tmp_path / name).write_text("green")
    assert main(["soak", "--mix", "chess", "--report", str(tmp_path)]) == 1
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("earlier", "why"),
    [
        ('{"games": 4, "command": "patternhall soak --seed 3 --chaos"}', "'--chaos' differs"),
        ('{"games": 4, "passed": false}', "did not pass"),
        ('{"games": 1' + "0" * 400 + "}", "is not the report.json"),
        ('{"games": 1' + "0" * 5000 + "}", "is not the report.json"),
        ("[" * 100_000, "is not the report.json"),
        ('{"games": 4, "cases": "' + "x" * 5_000_000 + '"}', "is not the report.json"),
    ],
    ids=range(6),
)
def test_a_report_that_is_no_baseline_is_refused_in_one_line(tmp_path, capsys, earlier, why):
    (tmp_path / "report.json").write_text(earlier)
    assert main(["soak", "--compare", str(tmp_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert why in line


def test_a_fault_that_was_asked_for_and_never_tried_is_skipped(tmp_path):
    findings = Findings(Settings(1, None, 1, 1, {}, ("drop", "sigkill")), faults=Counter(["drop"]))
    Reporter(Invocation([], []), tmp_path, [], None, ()).keep_current(findings)
    tests = ElementTree.parse(tmp_path / "junit.xml").iterfind(".//*[@classname='soak.fault']")
    assert {test.get("name"): len(test) for test in tests} == {"drop": 0, "sigkill": 1}


def test_warming_up_is_flat_and_a_slow_leak_is_not():
    timeline = Timeline()
    for second in range(1200):
        timeline.at(second).soak_bytes = (60 + min(second, 100) // 5) << 20
        timeline.at(second).server_bytes = int((80 + 30 * second / 3600) * 2**20)
    sides = memory(timeline)
    assert (sides["soak"].quarters, sides["soak"].growth_per_hour) == ([80] * 4, 0)
    assert sides["server"].growth_per_hour == pytest.approx(30, abs=0.5)
