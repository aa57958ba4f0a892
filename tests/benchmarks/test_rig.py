"""The benchmarks' rig still fits the server. Nothing here is about speed."""

import asyncio
import inspect

import pytest

from benchmarks.__main__ import SCENARIOS, parser
from benchmarks.rig import big_store
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import audit, crash_and_restart, running_server
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.load.generator import InvalidRun, Load


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.setattr("benchmarks.rig.server.SCRATCH", tmp_path)


def test_drivers_play_game_after_game_and_copies_of_their_rooms_load():
    async def play(load, server):
        for players in (SHOW, KING):
            await load.seat(patternhall_drivers(load, [server.url], 3, players))
        load.keep_under_way(6)
        enough = load.until(lambda: load.counts["games"] >= 12 and load.counts["end"], "games")
        reading = await measure(load, [server.pid], enough)
        assert reading.moves > 0
        assert {"answer", "pass", "end", "pick_goal", "place"} <= set(load.counts)
        await audit(load, server)

        load.moves += 1
        with pytest.raises(InvalidRun, match="are stored"):
            await audit(load, server, seconds=0)

    async def main():
        with running_server("--workers", "0", "--time-scale", "20") as played:
            with Load() as load:
                await play(load, played)
                played.kill()
            with running_server("--workers", "0") as server:
                assert big_store.fill(server, big_store.database(played), live=7, finished=5) > 2
                await crash_and_restart(server)
                metrics = server.metrics()
        assert metrics["patternhall_rooms"] == 7
        assert metrics["patternhall_unreadable_rooms_total"] == 0

    asyncio.run(main())


def test_every_size_of_every_scenario_is_a_flag():
    flags = vars(parser().parse_args([]))
    for scenario in SCENARIOS.values():
        assert set(inspect.signature(scenario.run).parameters) <= set(flags)


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        (Figure("cost", 0.76, at_most=0.75), "≤ 0.75: MISSED"),
        (Figure("late turns", 0, at_most=0), "≤ 0: met"),
        (Figure("rate", 3.9, at_least=4), "≥ 4: MISSED"),
        (Figure("sockets", 10_000), "10,000"),
    ],
)
def test_a_figure_is_shown_with_its_verdict(figure, verdict):
    assert figure.row().endswith(verdict)
