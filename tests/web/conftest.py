"""One Chromium and two servers for all of the client's tests. Any console error fails a test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from patternhall.tools.harness.private_server import PrivateServer
from tests.support.wire import Wire
from tests.web.visitor import Visitor

# The full browser builds a window for each profile, which costs more than most of the tests.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Shares the files between two of the test processes, as each starts a browser and servers."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group(f"web-{len(item.path.name) % 2}"))


def serve(folder, time_scale):
    return PrivateServer(folder, ["--time-scale", str(time_scale), "--unlimited", "--workers", "1"])


# Playwright keeps an event loop running, so it must not outlive this package's tests.
@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if program is None:
        pytest.skip("needs chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """For games without a turn clock, and for those in which it may run out."""
    with serve(tmp_path_factory.mktemp("web"), time_scale=8) as running:
        yield running


@pytest.fixture(scope="package")
def slow_server(tmp_path_factory):
    """Its turn clocks are long enough to act within, however busy the machine."""
    with serve(tmp_path_factory.mktemp("slow"), time_scale=0.5) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    with serve(tmp_path, time_scale=8) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a fresh browser profile on a server."""
    visitors = []

    def open_visitor(server, **options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1]

    yield open_visitor
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


@pytest.fixture
def dial():
    """Connects a player who needs no browser."""
    wires = []

    def open_wire(server, **hello):
        wires.append(Wire(server.url).hello(**hello))
        return wires[-1]

    yield open_wire
    for wire in wires:
        wire.close()


@pytest.fixture(scope="module")
def quiet(tmp_path_factory):
    """Nobody is on it but the test's own players."""
    with serve(tmp_path_factory.mktemp("quiet"), time_scale=0.5) as running:
        yield running
