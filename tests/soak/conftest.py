import pytest

from patternhall.tools.harness.private_server import PrivateServer


@pytest.fixture(scope="package")
def fast_server(tmp_path_factory):
    flags = ["--time-scale", "40", "--workers", "1", "--unlimited"]
    with PrivateServer(tmp_path_factory.mktemp("server"), flags) as server:
        yield server
