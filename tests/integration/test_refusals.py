"""A server that cannot start says why in one line, and harms nothing."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.wire import PATIENCE_SECONDS


def refusal(data, *flags):
    command = [sys.executable, "-m", "patternhall.cli", "serve", "--data", data, "--port", "0"]
    ran = subprocess.run(
        [*command, "--workers", "0", *flags],
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1), ran.stderr
    assert ran.stderr.startswith("patternhall: ")
    return ran.stderr


def test_a_second_server_on_one_folder(server):
    assert "another server is using" in refusal(server.data)
    assert server.admin("status")[0]["state"] == "ready"


@pytest.mark.parametrize("flag", ["--port", "--metrics-port"])
def test_a_port_in_use(server, tmp_path, flag):
    line = refusal(tmp_path, flag, str(server.port))
    assert f"port {server.port}: Address already in use" in line
    assert flag in line


def test_a_database_that_is_too_new_is_left_as_it_was(tmp_path):
    file = tmp_path / "patternhall.sqlite3"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA user_version = 999")
    before = file.read_bytes()
    assert "too new (version 999" in refusal(tmp_path)
    assert file.read_bytes() == before


def test_a_file_that_is_no_database_is_left_as_it_was(tmp_path):
    file = tmp_path / "patternhall.sqlite3"
    file.write_text("a shopping list\n" * 100)
    assert "not a database" in refusal(tmp_path)
    assert file.read_text() == "a shopping list\n" * 100


def test_a_database_whose_tables_are_damaged(server, tmp_path):
    file = tmp_path / "patternhall.sqlite3"
    server.admin("backup", file)
    with closing(sqlite3.connect(file)) as database:
        pages = database.execute("SELECT rootpage FROM sqlite_schema WHERE rootpage").fetchall()
    with file.open("r+b") as damaged:
        for (page,) in pages:
            damaged.seek((page - 1) * 4096)
            damaged.write(b"\xff" * 4096)
    assert "malformed" in refusal(tmp_path)


def test_a_data_folder_that_is_a_file(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot use the data folder" in refusal(tmp_path / "file")


def test_a_bad_setting(tmp_path):
    assert "--hello-seconds cannot be 'soon'" in refusal(tmp_path, "--hello-seconds", "soon")
    assert not any(tmp_path.iterdir())
