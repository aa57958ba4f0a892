import os
from contextlib import ExitStack

import pytest

from tests.integration.server import Server


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PATTERNHALL_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared"), "--time-scale 10 --log-level debug") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """One with the default limits, for tests that leave it as they found it."""
    yield shared_server
    shared_server.check_log()


@pytest.fixture
def serve(tmp_path):
    """Starts a server of the test's own, with these flags."""
    with ExitStack() as servers:
        yield lambda flags="", name="own": servers.enter_context(Server(tmp_path / name, flags))
