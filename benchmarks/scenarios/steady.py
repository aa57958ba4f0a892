"""A move's cost at a steady load, and its time in a lone room, beside an earlier commit."""

from collections import defaultdict
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.peers.earlier import FIRST_RELEASE, checked_out, on_path
from benchmarks.peers.entrants import COLYSEUS, OURS, Entrant, entrants
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.meter import Reading, measure
from patternhall.tools.load.generator import Load

SETTLE_SECONDS = 1
LONE_SECONDS = 2
SHORT_REVEALS = ("--time-scale", "50")
"""Or a lone room would hardly move."""


async def run(
    rooms: int = 1000,
    rate: float = 1000,
    seconds: float = 5,
    rounds: int = 3,
    against: str = FIRST_RELEASE,
) -> AsyncIterator[Figure]:
    readings: defaultdict[str, list[Reading]] = defaultdict(list)
    lone_ms: defaultdict[str, list[float]] = defaultdict(list)
    with checked_out(against) as path:
        servers, lone = entrants(), entrants(*SHORT_REVEALS)[OURS]
        servers = {against: on_path(path, servers[OURS]), **servers}
        for _ in range(rounds):
            for name, entrant in servers.items():
                readings[name].append(await paced(entrant, rooms, rate, seconds))
            for name, entrant in (against, on_path(path, lone)), (OURS, lone):
                lone_ms[name].append((await alone(entrant)).latency_ms(50))

    for name, runs in readings.items():
        yield median_of(f"{name}: CPU a move", [run.move_us for run in runs], "µs")
        yield median_of("    moves a second", [run.rate for run in runs])
        yield median_of("    move to opponent, p50", [run.latency_ms(50) for run in runs], "ms")
        yield median_of("    move to opponent, p99", [run.latency_ms(99) for run in runs], "ms")
    every = [run for runs in readings.values() for run in runs]
    yield median_of("other processes busy", [run.other_percent for run in every], "%")
    for name, times in lone_ms.items():
        yield median_of(f"{name}: one room alone, move to opponent, p50", times, "ms")

    cost = {name: median(run.move_us for run in runs) for name, runs in readings.items()}
    slower = median(lone_ms[OURS]) / median(lone_ms[against])
    yield Figure(f"CPU a move ÷ {against}'s", cost[OURS] / cost[against], "×", at_most=0.75)
    yield Figure(f"CPU a move ÷ {COLYSEUS[0]}", cost[OURS] / cost[COLYSEUS[0]], "×", at_most=1.3)
    yield Figure(f"one room alone: a move's time ÷ {against}'s", slower, "×", at_most=1.1)


async def paced(entrant: Entrant, rooms: int, rate: float, seconds: float) -> Reading:
    with Load() as load:
        async with entrant(load) as server:
            await load.seat(server.drivers(rooms))
            await load.pace(rate, SETTLE_SECONDS)
            return await measure(load, [server.pid], load.pace(rate, seconds))


async def alone(entrant: Entrant) -> Reading:
    """Measure two players who each move as soon as they can."""
    with Load() as load:
        async with entrant(load) as server:
            await load.seat(server.drivers(1))
            await load.saturate(SETTLE_SECONDS)
            return await measure(load, [server.pid], load.saturate(LONE_SECONDS))
