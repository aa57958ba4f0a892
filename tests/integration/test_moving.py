"""A site moves to another machine with its backup, and `admin` finds the installed server."""

import json

from patternhall.server.config import load
from tests.integration.server import Server, command


def test_a_restore_brings_the_sites_name_and_files(tmp_path):
    (tmp_path / "about").write_text('We are "the club".\r\n\r\nZoë runs it.')
    (tmp_path / "words").write_text("toad")
    flags = (
        f"--site-name Café🎲 --site-about {tmp_path}/about --blocked-words {tmp_path}/words "
        "--record-days 4000 --allowed-origins https://a.example,https://b.example"
    )
    with Server(tmp_path / "old", flags) as old:
        token = old.guest().token
        old.admin("backup", tmp_path / "backup")
    for name in ("about", "words"):
        (tmp_path / name).unlink()

    data = tmp_path / "new/data"
    status, _, told = command("admin", "--data", data, "restore", tmp_path / "backup")
    assert (status, f"Copy the lines of {data}/site.toml" in told) == (0, True)
    settings = load.load_settings({}, {}, str(data / "site.toml"))
    assert (settings.site_name, settings.record_days, settings.port) == ("Café🎲", 4000, 8080)
    assert settings.allowed_origins == ("https://a.example", "https://b.example")
    assert "Zoë runs it." in (data / "about.txt").read_text()
    with Server(tmp_path / "new", f"--config {data}/site.toml") as new:
        assert new.guest(token=token).error("rename", name="Toad") == "malformed"

    again = "--config", data / "site.toml", "--data", tmp_path / "again"
    assert command("admin", *again, "restore", tmp_path / "backup")[::2] == (0, "")


def test_admin_finds_the_installed_settings_unless_told_otherwise(serve, tmp_path, monkeypatch):
    server = serve()
    (tmp_path / "etc.toml").write_text(f"data = '{server.data}'")
    monkeypatch.setattr(load, "INSTALLED_FILE", str(tmp_path / "etc.toml"))
    (status,) = json.loads(command("admin", "status", "--json")[1])
    assert status["state"] == "ready"
    assert status["disk_free_mb"] > 0
    assert "no server" in command("admin", "status", "--data", tmp_path)[2]
