import json
import signal
import socket
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pytest

from patternhall.cli import main
from patternhall.engine.catalogue import MODES
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.soak.findings import CASES_KEPT, Findings
from patternhall.tools.soak.participant import SOCKET_FAULTS
from patternhall.tools.soak.plans import MIX, Settings, plan_game
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.page import as_html
from patternhall.tools.soak.timeline import MAX_SLICES, Latency, Timeline
from patternhall.tools.soak.violation import Violation
from tests.integration.server import is_running
from tests.soak.running import outcome, start_soak
from tests.support.wire import eventually


def descendants(pid):
    """Lists a process's descendants, whichever thread started them."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listed in lists for child in listed.read_text().split()]
    return [pid for child in children for pid in (child, *descendants(child))]


@pytest.fixture
def short_path():
    """Provides a short temporary path.

    A server that is killed in a very long path leaves behind the link to its admin socket.
    """
    with TemporaryDirectory() as folder:
        yield Path(folder)


def test_games_come_through_chaos_and_leave_only_the_report(short_path):
    flags = ["--games", "14", "--concurrency", "12", "--chaos", "--levels", "normal,perfect"]
    status, report = outcome(start_soak(short_path, [*flags, "--report", str(short_path / "out")]))
    assert (status, report["cases"], report["violations"]) == (0, [], 0)
    assert report["moves"] > report["games"] >= 12
    assert set(report["faults_by_kind"]) > {"resend"}
    assert report["after"]["rooms"] == report["after"]["connections"] == 0
    page = (short_path / "out" / "report.html").read_text()
    assert (page.count("<svg viewBox"), "http" in page.replace("http-equiv", "")) == (3, False)
    assert [path.name for path in short_path.iterdir()] == ["out"]


def traces(server):
    """Finds the players that can still sign in, the ranked Dailies, and the rooms."""
    (path,) = server.data.glob("*.sqlite3")
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        tables = "players WHERE name = 'soak'", "dailies WHERE time_ms IS NOT NULL", "rooms"
        return [database.execute(f"SELECT count(*) FROM {t}").fetchone() for t in tables]


def test_on_another_server_it_harms_only_its_own_sockets_and_leaves_nothing(fast_server, tmp_path):
    before = fast_server.pid, fast_server.worker_pids(), traces(fast_server)
    flags = [
        "--url",
        fast_server.http_url,
        "--games",
        "8",
        "--chaos",
        "--mix",
        "daily,high-score",
    ]
    status, report = outcome(start_soak(tmp_path, [*flags, "--levels", "easy,perfect"]))
    assert (status, report["games"], report["after"]) == (0, 8, None)
    assert set() < set(report["faults_by_kind"]) <= {*SOCKET_FAULTS, "cut-off"}
    assert (fast_server.pid, fast_server.worker_pids(), traces(fast_server)) == before


def test_refused_connections_are_counted_by_their_limit(tmp_path):
    flags = ["--time-scale", "40", "--workers", "1", "--connections-per-address", "4"]
    with PrivateServer(tmp_path, flags) as server:
        flags = "--games 8 --concurrency 8 --mix practice --levels perfect --features none"
        status, report = outcome(start_soak(tmp_path, ["--url", server.url, *flags.split()]))
        refused = server.metrics()['patternhall_errors_total{code="limit"}']
    assert (status, report["games"]) == (0, 8)
    assert report["refusals"] == {"connections_per_address": refused}
    assert 4 <= report["peak_connections"] < 20


def test_a_run_ends_though_the_server_has_no_socket_to_spare(tmp_path):
    with PrivateServer(tmp_path, ["--workers", "0", "--connections-per-address", "2"]) as server:
        flags = "--duration 2s --concurrency 1 --mix daily --levels easy --features none"
        status, report = outcome(start_soak(tmp_path, ["--url", server.url, *flags.split()]))
    assert (status, report["games_by_ending"], report["games_cut_short"]) == (0, {"resigned": 1}, 1)


@pytest.mark.parametrize("duration", ["4s", "1h"])
def test_the_end_of_a_run_ends_its_games_and_counts_their_moves(tmp_path, duration):
    with PrivateServer(tmp_path, ["--time-scale", "2", "--workers", "1", "--unlimited"]) as server:
        flags = f"--duration {duration} --concurrency 20 --mix show,duel,race --features none"
        soak = start_soak(tmp_path, ["--url", server.url, "--levels", "easy", *flags.split()])
        if duration == "1h":
            while server.metrics().get("patternhall_actions_total", 0) < 60:
                assert soak.poll() is None
                time.sleep(0.1)
            soak.send_signal(signal.SIGINT)
        status, report = outcome(soak)
        moves = server.metrics()["patternhall_actions_total"]
        (path,) = server.data.glob("*.sqlite3")
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            left = database.execute("SELECT code FROM rooms").fetchall()
    assert (status, report["cases"], left) == (0 if duration == "4s" else 130, [], [])
    assert report["moves"] == moves
    assert report["games_cut_short"] > 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_stopping_it_leaves_no_process_and_ctrl_c_still_gives_the_report(tmp_path, how):
    soak = start_soak(
        tmp_path, ["--duration", "1h", "--concurrency", "2", "--report", str(tmp_path)]
    )
    # Its server, the server's keeper and a worker.
    while len(pids := descendants(soak.pid)) < 3:
        assert soak.poll() is None
        time.sleep(0.2)
    soak.send_signal(how)
    if how == signal.SIGINT:
        status, report = outcome(soak)
        assert (status, report["interrupted"], report["violations"]) == (130, True, 0)
        assert "stopped early" in (tmp_path / "report.html").read_text()
    else:
        soak.communicate()
        assert not json.loads((tmp_path / "report.json").read_text())["passed"]
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"
    eventually(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--mix chess", "choose from show, practice"),
        ("--mix show=many", "must be a whole number"),
        ("--mix show=0", "weight above 0"),
        ("--duration soon", "try 90s"),
        ("--levels perfect", "duel has none of these"),
        ("--faults flood", "choose from drop"),
        ("--url 127.0.0.1", "no server's address"),
        ("--url {closed} --faults sigkill", "cannot have 'sigkill' here"),
        ("--url {closed} --time-scale 2", "its own time scale"),
        ("--url {closed}", "cannot play at"),
        ("--player no-such-program", "no such program"),
        ("--url {closed} --features lobby", "cannot have 'lobby' here"),
        ("--mix show --features hint", "has the feature hint"),
        ("--fail-if latency_ms.p99", "write it like"),
        ("--fail-if latency.p99>1", "try latency_ms.p99"),
        ("--fail-if violations_by_check.leaks>0", "try violations_by_check.leak"),
        ("--fail-if change_percent.violations>0", "needs --compare"),
        ("--compare {file}", "not the report.json"),
        ("--report {file}/out", "cannot write to"),
    ],
)
def test_a_mistake_gets_one_line(capsys, flags, cause):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        closed = f"ws://127.0.0.1:{unheard.getsockname()[1]}/ws"
        assert main(["soak", *(w.format(closed=closed, file=__file__) for w in flags.split())]) == 1
    error = capsys.readouterr().err
    assert cause in error
    assert error.count("\n") == 1


def test_the_default_plans_follow_from_the_seed_and_cover_every_mode_and_kind_of_seat():
    plans, again, other = (
        [plan_game(Settings(200, None, 1, seed, MIX), n) for n in range(200)] for seed in (1, 1, 2)
    )
    assert plans == again != other
    assert {plan.mode for plan in plans} == set(MODES.values())
    duels = {str(seat) for plan in plans if plan.mode.facts.mode == "duel" for seat in plan.seats}
    cheap = "easy", "normal", "1", "2", "3", "4", "5"
    assert duels == {f"{kind}:{level}" for kind in ("ai", "bot") for level in cheap}
    assert len({(plan.spectator, plan.spare_seat) for plan in plans}) == 4


def test_on_another_server_every_game_seats_a_player_with_whom_it_is_deleted():
    settings = Settings(200, None, 1, 1, MIX, visiting=True)
    kinds = [{seat.kind for seat in plan_game(settings, n).seats} for n in range(200)]
    assert {"ai"} not in kinds and {"ai", "bot"} in kinds


def test_a_night_of_measurements_keeps_its_totals_in_bounded_room():
    timeline = Timeline()
    for second in range(0, 12 * 3600, 3):
        timeline.at(second).updates += 1
        timeline.at(second).faults["sigkill"] += 1
    assert MAX_SLICES / 2 <= len(timeline.slices) <= MAX_SLICES
    assert (timeline.whole().updates, timeline.whole().faults) == (14_400, Counter(sigkill=14_400))


def test_percentiles_are_within_three_percent():
    latency = Latency()
    for ms in range(1, 1001):
        latency.add(ms / 1000)
    assert [latency.percentile_ms(p) for p in (50, 99)] == pytest.approx([500, 990], rel=0.03)


def test_every_violation_is_counted_few_are_kept_and_their_text_stays_text():
    findings = Findings()
    for check in ["server"] * 500 + ["leak"]:
        findings.add_case([Violation(check, "<script>")])
    assert (findings.violations.total(), len(findings.cases)) == (501, CASES_KEPT + 1)
    page = as_html(findings, Invocation([], ["--player", "<script>"]))
    assert ("<script" in page, "leak: &lt;script&gt;" in page) == (False, True)
