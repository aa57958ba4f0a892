"""`patternhall load` as its user runs it. Nothing here is about speed."""

import asyncio
import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from patternhall.cli import main
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.proxy import address, serve_proxy
from patternhall.tools.traffic import read_frame
from tests.client.tools import Meddler

ANY_LATENCY = ("--p99-ms", "30000")


def start(tmp_path, *flags):
    return subprocess.Popen(
        [sys.executable, "-m", "patternhall.cli", "load", "--json", "--step-seconds", "1", *flags],
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )


def outcome(process):
    output, errors = process.communicate()  # The pipes close with the last of its processes.
    assert "Traceback" not in errors, errors
    return process.returncode, output and json.loads(output)


def count(server, rows):
    (path,) = server.data.glob("*.sqlite3")
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def traces(server):
    return count(server, "players"), count(server, "rooms")


def wait_for_moves(server, process, more=1):
    enough = server.metrics().get("patternhall_actions_total", 0) + more
    while server.metrics().get("patternhall_actions_total", 0) < enough:
        assert process.poll() is None
        time.sleep(0.1)


def test_a_private_server_holds_each_step_and_leaves_only_the_report(tmp_path):
    flags = ["--max-players", "20", "--processes", "2", "--fail-if", "players<21", *ANY_LATENCY]
    status, report = outcome(start(tmp_path, *flags, "--report", str(tmp_path)))
    assert (status, report["players"], report["limited_by"]) == (1, 20, "max-players")
    assert report["failed_thresholds"] == ["players<21: it is 20"]
    assert [step["players"] for step in report["steps"]] == [10, 20]
    assert all(step["moves_per_second"] and step["latency_ms"]["p99"] for step in report["steps"])
    assert json.loads((tmp_path / "report.json").read_text()) == report
    assert "Holds 20 players" in (tmp_path / "report.html").read_text()
    assert list((tmp_path / "cache" / "patternhall").iterdir()) == []


def test_a_limit_of_the_server_is_named_and_every_guest_is_deleted(tmp_path):
    with PrivateServer(tmp_path, ["--workers", "1", "--connections-per-address", "15"]) as server:
        process = start(tmp_path, "--url", server.http_url, "--max-players", "50", *ANY_LATENCY)
        wait_for_moves(server, process)
        assert server.metrics()["patternhall_lobby_rooms"] == 0
        status, report = outcome(process)
        assert (status, report["players"], report["limited_by"]) == (0, 10, "refusals")
        assert list(report["steps"][-1]["refusals"]) == ["connections_per_address"]
        assert "run the test with --as-proxy" in report["advice"][0]
        assert (traces(server), report["guests_left"]) == ((0, 0), 0)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_as_a_proxy_it_passes_an_address_limit_and_stopping_it_leaves_nothing(tmp_path, how):
    flags = ["--workers", "1", "--connections-per-address", "3", "--trusted-proxies", "127.0.0.1"]
    with PrivateServer(tmp_path, flags) as server:
        flags = ["--url", server.url, "--as-proxy", "--max-players", "999", *ANY_LATENCY]
        process = start(tmp_path, *flags)
        while server.metrics()["patternhall_connections"] < 10:
            assert process.poll() is None
            time.sleep(0.1)
        wait_for_moves(server, process)
        assert all(traces(server))
        process.send_signal(how)
        status, report = outcome(process)
        assert traces(server) == (0, 0)
    if how == signal.SIGINT:
        assert (status, report["finished"], report["limited_by"]) == (130, False, None)


def test_ctrl_c_while_its_processes_start_is_a_plain_stop(tmp_path):
    with PrivateServer(tmp_path, ["--workers", "0"]) as server:
        process = start(tmp_path, "--url", server.url, "--processes", "2")
        while sum(each.cpu_times().user for each in psutil.Process(process.pid).children()) < 0.15:
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        status, report = outcome(process)
    assert (status, report["steps"]) == (130, [])


class DeafToMoves(Meddler):
    async def frame(self, tunnel, sender, data):
        if read_frame(data)["type"] != "act":
            await tunnel.forward(sender, data)


def test_moves_that_a_server_never_answers_count_against_it(tmp_path):
    async def run(url):
        async with serve_proxy(url, DeafToMoves()) as proxy:
            flags = ["--max-players", "10", "--p99-ms", "1000"]
            return await asyncio.to_thread(
                outcome, start(tmp_path, "--url", address(proxy), *flags)
            )

    with PrivateServer(tmp_path, ["--workers", "1"]) as server:
        _, report = asyncio.run(run(server.url))
    assert (report["players"], report["limited_by"]) == (0, "latency")


def test_a_run_that_cannot_start_says_why_and_leaves_no_old_report(tmp_path, capsys):
    (tmp_path / "report.json").write_text('{"passed": true}')
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{unused.getsockname()[1]}/ws"
        assert main(["load", "--url", url, "--report", str(tmp_path)]) == 1
    assert capsys.readouterr().err.startswith(f"patternhall: cannot play at {url}: ")
    assert list(tmp_path.iterdir()) == []
    assert main(["load", "--fail-if", "player<5"]) == 1
    assert "try players" in capsys.readouterr().err
