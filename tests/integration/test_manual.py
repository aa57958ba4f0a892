"""The host's pages say what the code does."""

import re
from pathlib import Path

import pytest

from patternhall.cli import main
from patternhall.cli.admin import TOOLS
from patternhall.server.config.load import DEFAULTS, flag, load_settings
from scripts.generate_settings import with_tables

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tables_of_settings_are_current():
    page = (DOCS / "settings.md").read_text()
    assert page == with_tables(page), "run `make generate`"
    assert sorted(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == sorted(DEFAULTS)


def test_the_help_shows_a_dozen_settings_and_the_way_to_the_rest(capsys):
    def flags(asked):
        with pytest.raises(SystemExit):
            main(["serve", asked])
        return set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE))

    short = flags("--help")
    assert {"--help-all", "--config", "--port", "--trusted-proxies"} <= short
    assert len(short) <= 14
    assert flags("--help-all") >= set(map(flag, DEFAULTS))


def test_the_sample_file_is_accepted(tmp_path):
    (sample,) = re.findall(r"```toml\n(.*?)```", (DOCS / "settings.md").read_text(), re.DOTALL)
    (tmp_path / "sample.toml").write_text(sample)
    assert load_settings({}, {}, str(tmp_path / "sample.toml")).metrics_port == 9100


def test_every_admin_tool_is_listed():
    text = "".join((DOCS / page).read_text() for page in ("operating.md", "moderating.md"))
    assert set(TOOLS) - set(re.findall(r"(?:`|admin )(?!admin )([\w-]+)", text)) == set()
