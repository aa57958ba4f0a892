"""A move's cost and the peak rate, beside stock Autobahn, Colyseus and boardgame.io."""

from collections import defaultdict
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.peers.entrants import AUTOBAHN, BOARDGAME, COLYSEUS, OURS, Entrant, entrants
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.meter import Reading, measure
from benchmarks.rig.server import FAST_CLOCKS
from patternhall.tools.load.generator import Load

WARM_UP_SECONDS = 1.0
"""After the head starts, which give a compiler thousands of moves to learn from."""


async def run(rooms: int = 1000, seconds: float = 3, rounds: int = 3) -> AsyncIterator[Figure]:
    readings: defaultdict[str, list[Reading]] = defaultdict(list)
    for _ in range(rounds):
        for name, entrant in entrants(*FAST_CLOCKS).items():
            readings[name].append(await saturated(entrant, rooms, seconds))

    cost, rate = {}, {}
    for name, runs in readings.items():
        cost[name] = median(run.move_us for run in runs)
        rate[name] = median(run.rate for run in runs)
        yield median_of(f"{name}: CPU a move", [run.move_us for run in runs], "µs")
        yield median_of("    moves a second", [run.rate for run in runs])
        yield median_of("    server busy", [run.server_percent for run in runs], "%")
        yield median_of("    generator busy", [run.generator_percent for run in runs], "%")
    every = [run for runs in readings.values() for run in runs]
    yield median_of("other processes busy", [run.other_percent for run in every], "%")
    moves = sum(run.moves for run in readings[OURS])
    for kind in ("answer", "pass", "end", "games", "stale"):
        count = sum(run.counts[kind] for run in readings[OURS])
        yield Figure(f"{OURS}: {kind}, in 100 moves", count / moves * 100)

    colyseus = min(cost[name] for name in COLYSEUS)
    yield Figure("CPU a move ÷ stock Autobahn's", cost[OURS] / cost[AUTOBAHN], "×", at_most=0.75)
    yield Figure("CPU a move ÷ the cheaper Colyseus's", cost[OURS] / colyseus, "×", at_most=1)
    yield Figure("moves a second ÷ boardgame.io's", rate[OURS] / rate[BOARDGAME], "×", at_least=4)


async def saturated(entrant: Entrant, rooms: int, seconds: float) -> Reading:
    with Load() as load:
        async with entrant(load) as server:
            await load.seat(server.drivers(rooms))
            await load.saturate(min(WARM_UP_SECONDS, seconds))
            return await measure(load, [server.pid], load.saturate(seconds))
