"""Machines that differ from ours: Kubernetes, and macOS and Windows by imitation."""

import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from patternhall.server.config.load import BadSetting, load_settings
from tests.integration.server import command

WINDOWS = """
import sys
for name in ("fcntl", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
"""
SELECT = "from twisted.internet import selectreactor; selectreactor.install()"
MACOS = """
from twisted.python.runtime import platform
platform.isLinux, platform.isMacOSX = lambda: False, lambda: True
"""


@pytest.fixture
def imitate(tmp_path, monkeypatch):
    def imitate(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return imitate


def test_the_variables_that_kubernetes_sets_for_a_service_are_no_settings():
    link = "tcp://192.0.2.1:80"
    variables = {"PATTERNHALL_PORT": link, "PATTERNHALL_METRICS_PORT": link}
    settings = load_settings({}, variables, None)
    assert (settings.port, settings.metrics_port) == (8080, None)


def test_a_flag_outranks_a_variable_that_is_wrong():
    assert load_settings({"port": "81"}, {"PATTERNHALL_PORT": "http"}, None).port == 81
    with pytest.raises(BadSetting, match="PATTERNHALL_PORT cannot be 'http'"):
        load_settings({}, {"PATTERNHALL_PORT": "http"}, None)


@pytest.mark.parametrize(("system", "carries_all"), [(MACOS, True), (SELECT, False)])
def test_a_thousand_sockets_do_not_silence_a_server_without_epoll(
    serve, imitate, system, carries_all
):
    imitate(system)
    server = serve("--unlimited")
    player, address = server.guest(), urlsplit(server.http_url)
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with ExitStack() as sockets:
        for _ in range(1100):
            sockets.enter_context(socket.create_connection((address.hostname, address.port)))
        player.create(mode="practice")
    player.ok("ping")
    assert (server.logged("started")[0]["connections"] > 1100) is carries_all


@pytest.mark.parametrize("tool", ["serve", "admin status", "worker --redis redis://127.0.0.1:1"])
def test_windows_is_told_in_one_line_what_needs_unix(tool):
    script = f"{WINDOWS}from patternhall.cli import main; sys.exit(main({tool.split()}))"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 1
    assert ran.stderr.count("\n") == 1
    assert "needs Linux, macOS or another Unix" in ran.stderr


def test_the_client_and_verify_import_no_unix_module():
    modules = "patternhall.client, patternhall.cli.verify"
    subprocess.run([sys.executable, "-c", f"{WINDOWS}import {modules}"], check=True)


def count_players(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT count(*) FROM players").fetchone()[0]


def test_a_clean_stop_leaves_one_whole_file(serve, tmp_path):
    server = serve()
    server.guest().ok("profile")
    server.stop()
    assert count_players(shutil.copy(server.database, tmp_path / "copy")) == 1
    assert [file.name for file in server.data.glob("*.sqlite3*")] == [server.database.name]


def test_a_backup_is_compact_and_compact_gives_the_space_back(serve, tmp_path):
    server = serve()
    token = server.guest().token
    with closing(sqlite3.connect(server.database, isolation_level=None)) as database:
        database.execute("INSERT INTO meta VALUES ('ballast', zeroblob(5000000))")
        database.execute("DELETE FROM meta WHERE name = 'ballast'")
    assert server.admin("backup", tmp_path / "backup")[0]["bytes"] < 1_000_000
    assert count_players(tmp_path / "backup") == 1
    status, _, complaint = command("admin", "--data", server.data, "compact")
    assert (status, "stop it" in complaint) == (1, True)
    server.stop()
    (sizes,) = server.admin("compact")
    assert sizes["was"] > 5_000_000 > 1_000_000 > sizes["bytes"] == server.database.stat().st_size
    server.start().guest(token=token)


def test_a_server_that_starts_on_a_full_disk_says_that_it_is_not_ready(serve, imitate):
    server = serve()
    token = server.guest().token
    for _ in range(5):  # Until the log is the longest file.
        server.guest()
    server.kill()
    full = server.database.with_name(server.database.name + "-wal").stat().st_size
    imitate(f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({full}, -1))")
    with closing(sqlite3.connect(server.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")  # So the log cannot be emptied either, as on a disk that is full.
        reader.execute("SELECT * FROM meta").fetchall()
        server.start()
        assert server.get("/readyz")[::2] == (503, b"the store is unavailable\n")
        server.guest(token=token)


def test_a_number_may_begin_with_its_point():
    assert load_settings({"time_scale": ".6"}, {}, None).time_scale == 0.6


def test_a_reader_that_leaves_early_causes_no_traceback(server):
    admin = [sys.executable, "-m", "patternhall.cli", "admin", "--data", server.data, "status"]
    with subprocess.Popen(admin, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
