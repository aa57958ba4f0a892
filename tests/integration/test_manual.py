"""The host's pages say what the code does."""

import re
from pathlib import Path

from patternhall.cli.admin import TOOLS
from patternhall.server.config.load import DEFAULTS, load_settings
from patternhall.server.config.settings import LIFTED, LIMITS, Settings

DOCS = Path(__file__).parents[2] / "docs"


def rows(page):
    """The other cells of each table row that begins with a name in backticks."""
    found = re.findall(r"^\| `([^`]+)` \| (.*) \|$", (DOCS / page).read_text(), re.MULTILINE)
    return {name: cells.split(" | ") for name, cells in found}


def as_written(default):
    if isinstance(default, str):
        return f"`{default}`"
    return {None: "unset", (): "empty"}.get(default) or f"`{str(default).lower()}`"


def test_every_setting_is_listed_with_its_default():
    listed = {name: cells[0] for name, cells in rows("settings.md").items()}
    assert listed == {name: as_written(default) for name, default in DEFAULTS.items()}


def test_the_lifted_limits_are_marked():
    unlimited, listed = Settings(unlimited=True).effective(), rows("settings.md")
    for name in LIMITS:
        assert listed[name][-1] == ("yes" if getattr(unlimited, name) == LIFTED else "no"), name


def test_the_sample_file_is_accepted(tmp_path):
    (sample,) = re.findall(r"```toml\n(.*?)```", (DOCS / "settings.md").read_text(), re.DOTALL)
    (tmp_path / "sample.toml").write_text(sample)
    assert load_settings({}, {}, str(tmp_path / "sample.toml")).metrics_port == 9100


def test_every_admin_tool_is_listed():
    text = "".join((DOCS / page).read_text() for page in ("operating.md", "moderating.md"))
    assert set(TOOLS) - set(re.findall(r"(?:`|admin )(?!admin )([\w-]+)", text)) == set()
