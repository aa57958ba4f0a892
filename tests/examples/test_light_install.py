"""The light install of docs/bots.md: the wheel, and only the libraries that the page names."""

import importlib.util
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

from patternhall.tools.harness.private_server import PrivateServer

ROOT = Path(__file__).parents[2]
OFFLINE = """
from patternhall.offline import Game
game = Game.new("pattern-king", "duel", seed=1)
while game.result is None:
    game = game.apply(game.to_act[0], game.legal_actions(game.to_act[0])[0])
print(game.result)
"""


def test_a_bot_plays_online_and_offline_with_the_light_install(tmp_path):
    def run(*command, **settings):
        clean = {"PATH": os.environ["PATH"], **settings}
        ran = subprocess.run(command, cwd=tmp_path, env=clean, capture_output=True, text=True)
        return ran.stdout + ran.stderr

    guide = (ROOT / "docs/bots.md").read_text("utf-8")
    (libraries,) = re.findall(r"pip install --no-deps \. (.*)", guide)
    built = run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", ".", ROOT)
    assert "Successfully built" in built
    (wheel,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "light", symlinks=True)
    python = tmp_path / "light/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    assert "Successfully installed" in run(*pip, "--no-deps", "--no-index", wheel)
    (packages,) = tmp_path.glob("light/lib/*/site-packages")

    def borrow(name):
        (packages / name).symlink_to(Path(importlib.util.find_spec(name).origin).parent)

    for name in libraries.split():
        borrow(name)
    assert "No module named 'twisted'" in run(python, "-c", "import twisted")
    with PrivateServer(tmp_path / "hall", ["--workers", "1", "--time-scale", "50"]) as hall:
        played = run(python, ROOT / "examples/king_bot.py", PATTERNHALL_URL=hall.url)
    assert "reason='finished'" in played
    (line,) = run(python.with_name("patternhall"), "serve", "--help").splitlines()
    assert "the whole install" in line
    borrow("numpy")
    assert "reason='finished'" in run(python, "-c", OFFLINE)
