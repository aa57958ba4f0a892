"""The systemd unit, as far as it can be checked without starting it."""

import sys
from pathlib import Path

import pytest

from patternhall.server.config.load import load_settings
from tests.deploy.files import DEPLOY, adapted, program, run


@pytest.fixture
def unit(tmp_path):
    installed = {"/opt/patternhall/bin": Path(sys.executable).parent}
    (tmp_path / "patternhall.service").write_text(adapted("patternhall.service", installed))
    return tmp_path / "patternhall.service"


def test_systemd_has_no_complaint(unit):
    # A misspelt directive earns a warning and no failure.
    assert unit.name not in run(program("systemd-analyze"), "verify", unit).stderr


def test_its_exposure_is_at_most_2_of_10(unit):
    run(program("systemd-analyze"), "security", "--offline=true", "--threshold=20", unit)


def test_the_config_file_keeps_its_data_where_the_unit_may_write(unit):
    data = Path(load_settings({}, {}, str(DEPLOY / "patternhall.toml")).data)
    assert f"\nStateDirectory={data.parent.relative_to('/var/lib')}\n" in unit.read_text()
