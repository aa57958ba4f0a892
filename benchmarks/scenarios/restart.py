"""From kill -9 to ready again, with live rooms at every stage of their games."""

from collections.abc import AsyncIterator
from statistics import median

from benchmarks.rig.big_store import ROOMS_PLAYED, fill, live_rooms, played_games
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.server import crash_and_restart, running_server
from benchmarks.scenarios.scale import tenfold
from patternhall.tools.load.generator import InvalidRun


async def run(rooms: int = 5000, rounds: int = 3) -> AsyncIterator[Figure]:
    serving, ready = [], []
    async with played_games(min(ROOMS_PLAYED, rooms // 10)) as stock:
        for count in (rooms // 10, rooms):
            with running_server() as server:
                rows = fill(server, stock, live=count)
                runs = [await crash_and_restart(server) for _ in range(rounds)]
                loaded = server.metrics()["patternhall_rooms"]
                if loaded < (live := live_rooms(server)):
                    raise InvalidRun(f"ready with {loaded:.0f} of {live} rooms")
            serving.append(median(run.serving for run in runs))
            ready.append([run.ready for run in runs])

    yield Figure("log rows of a live room, mean", rows)
    for figure in tenfold("start-up until serving", "s", rooms, "rooms", serving):
        yield figure
    yield median_of(f"until all {rooms // 10:,} rooms are loaded", ready[0], "s")
    yield median_of(f"until all {rooms:,} rooms are loaded", ready[1], "s")._replace(at_most=5)
