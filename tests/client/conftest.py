import pytest

from patternhall.tools.harness.private_server import PrivateServer


@pytest.fixture(scope="package")
def hall(tmp_path_factory):
    """With the default limits. Its games are duels and High Score, which have no clock."""
    with PrivateServer(tmp_path_factory.mktemp("hall"), ["--workers", "0"]) as running:
        yield running


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("PATTERNHALL_URL", "PATTERNHALL_ROOM"):
        monkeypatch.delenv(name, raising=False)
