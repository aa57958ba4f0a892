"""A game of each kind in Firefox and in WebKit, through a reload and a restart."""

import shutil

import pytest

from patternhall.engine.hidden_patterns import find_matches
from tests.support.wire import eventually
from tests.web.conftest import serve
from tests.web.engines.firefox import Firefox
from tests.web.engines.tab import Tab
from tests.web.engines.webkit import WebKit
from tests.web.players import greedy_move


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def engine(request, tmp_path_factory):
    if not shutil.which(request.param.program):
        pytest.skip(f"needs {request.param.program}")
    with request.param.launch(tmp_path_factory.mktemp("home")) as browser:
        yield browser


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("engines"), time_scale=8) as running:
        yield running


@pytest.fixture
def tab(engine):
    tab = Tab(engine)
    yield tab
    assert tab.errors() == []


def watching(wire, room):
    wire.ok("watch", room=room)
    return wire


def restart(server, tab):
    server.stop()
    tab.sees("", ".trouble p")  # WebKitGTK reports close code 1012 as a lost connection.
    tab.fits()
    server.start()
    eventually(lambda: not tab.shows("", ".trouble p"))


def test_a_run_of_find_hidden_patterns(host, tab, dial):
    wire = dial(host)
    room = wire.create("hidden-patterns", "practice")
    tab.open(host, wire, f"room/{room}")
    for number in (1, 2, 3):
        tab.sees(f"Target {number} of 3", ".status")
        view = watching(dial(host, token=wire.token), room).prompted(room)["view"]
        first, *others = find_matches(view["board"], view["target"])
        tab.click(f'[data-square="{first}"]')
        tab.sees("1 found", ".status")
        if number == 1:
            tab.fits()
            tab.reload()
            tab.sees("1 found", ".status")
        elif number == 2:
            restart(host, tab)
        tab.type("".join(f"{square}\n" for square in others).lower() + ".")
    tab.sees("Solved in", ".result")
    tab.fits()


def play_by_wire(wire, room, moves):
    for _ in range(moves):
        wire.act(room, **greedy_move(wire.prompted(room)["view"]))


def place(tab, cell):
    tab.sees("hoose a tile", ".status h2")
    tab.type("1")
    tab.click(f'[data-cell="{cell}"]')
    tab.type("p")
    tab.sees("", f'[data-cell="{cell}"] .placed')


def test_a_game_of_pattern_king(host, tab, dial):
    """The player's other device makes the moves that would only repeat these."""
    wire = dial(host)
    room = wire.create("pattern-king", "high-score")
    play_by_wire(wire, room, 11)
    tab.open(host, wire, f"room/{room}")
    tab.sees("hoose goal 12", ".status h2")
    tab.fits()
    tab.type("1p")
    place(tab, 0)
    tab.reload()
    place(tab, 1)
    restart(host, tab)
    place(tab, 2)
    play_by_wire(watching(dial(host, token=wire.token), room), room, 15)
    tab.sees("", '[data-cell="17"] .placed')
    place(tab, 18)
    tab.sees("line", "button")
    tab.fits()


def test_the_pages_with_drawings_fit(host, tab, dial):
    tab.open(host, dial(host), "")
    pages = {"": "Have a code?", "help": "The method", "help/pattern-king": "Symbols"}
    pages |= {"learn/hidden-patterns": "1 of 6", "learn/pattern-king": "1 of 10"}
    for route, ready in pages.items():
        tab.go(route)
        tab.sees(ready)
        tab.fits()
