"""The package works when it is built and installed away from the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.integration.server import play

ROOT = Path(__file__).parents[2]
WEB = ROOT / "server/patternhall/server/web"


def run(*command):
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_the_wheel_serves_the_web_client_and_plays_both_games(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    (wheel,) = Path("dist").glob("*.whl")
    venv.create("installed", symlinks=True)
    python = tmp_path / "installed/bin/python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    # Borrow the libraries. Python does not follow the link to the checkout that lies among them.
    (packages,) = tmp_path.glob("installed/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert str(ROOT / "server") not in run(python, "-c", "import sys; print(sys.path)")

    (tmp_path / "host.toml").write_text("time_scale = 100")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(python))
        server = serve("--workers 1 --config host.toml")
    assert "ready" in run("installed/bin/patternhall", "admin", "status", "--data", server.data)
    assert b"<title>Patternhall</title>" in server.get("/")[2]
    for file in WEB.rglob("*.*"):
        if file.suffix not in (".ts", ".html", ".md"):
            assert server.get(f"/static/{file.relative_to(WEB)}")[2] == file.read_bytes(), file

    player = server.guest()
    duel = player.create("pattern-king", "duel", seats=["ai:easy", "ai:easy"])
    assert play(player, player.create(seats=["me", "ai:easy"]))["result"]["reason"] == "finished"
    assert player.until(duel, lambda update: update["result"])["result"]["reason"] == "finished"
    assert server.metric("ai_job_seconds_count") > 0
    assert server.metric("ai_fallbacks_total") == 0
