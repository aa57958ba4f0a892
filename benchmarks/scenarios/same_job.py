"""A move's cost beside the last release, and beside a Colyseus that does the same job."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from benchmarks.peers.earlier import LAST_RELEASE, checked_out, on_path
from benchmarks.peers.entrants import OURS, SAME_JOB, Entrant, entrants, same_job
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.meter import Reading, measure
from benchmarks.rig.server import FAST_CLOCKS
from benchmarks.scenarios.compare import saturated
from benchmarks.scenarios.steady import paced
from patternhall.tools.load.generator import Load

SETTLE_SECONDS = 2


async def run(
    rooms: int = 1000,
    rate: float = 1000,
    seconds: float = 4,
    rounds: int = 3,
    against: str = LAST_RELEASE,
) -> AsyncIterator[Figure]:
    with checked_out(against) as path:
        for label, flags in (("at saturation", FAST_CLOCKS), (f"at {rate:,.0f} a second", ())):
            ours, time_scale = entrants(*flags)[OURS], flags[-1] if flags else "1"
            servers = {OURS: ours, against: on_path(path, ours), SAME_JOB: same_job(time_scale)}
            readings: defaultdict[str, list[Reading]] = defaultdict(list)
            for _ in range(rounds):
                for name, server in servers.items():
                    readings[name].append(
                        await saturated(server, rooms, seconds)
                        if flags
                        else await paced(server, rooms, rate, seconds)
                    )
            for name, runs in readings.items():
                yield median_of(f"{name}, {label}: CPU a move", [r.move_us for r in runs], "µs")
                yield median_of("    moves a second", [run.rate for run in runs])
                yield median_of("    server busy", [run.server_percent for run in runs], "%")
                yield median_of("    move to opponent, p50", [r.latency_ms(50) for r in runs], "ms")
                yield median_of("    other processes busy", [r.other_percent for r in runs], "%")
            cost = {name: median(run.move_us for run in runs) for name, runs in readings.items()}
            for name in against, SAME_JOB:
                yield Figure(
                    f"CPU a move {label} ÷ {name}", cost[OURS] / cost[name], "×", at_most=1
                )
            ratios = []
            for number in range(rounds):
                order = (OURS, against) if number % 2 else (against, OURS)
                pair = [servers[name] for name in order]
                costs = await side_by_side(pair, rooms, None if flags else rate, 3 * seconds)
                ratios.append(costs[order.index(OURS)] / costs[order.index(against)])
            name = f"    ÷ {against}, both at once on one core"
            yield Figure(name, median(ratios), "×", at_most=1, runs=ratios)


async def side_by_side(
    servers: Sequence[Entrant], rooms: int, rate: float | None, seconds: float
) -> list[float]:
    """Give each server's CPU a move while they share a core, and so the changes in its speed."""

    async def cost(load: Load, pid: int) -> float:
        play = partial(load.pace, rate) if rate else load.saturate
        await play(min(SETTLE_SECONDS, seconds))
        return (await measure(load, [pid], play(seconds))).move_us

    async with AsyncExitStack() as stack:
        running = []
        for entrant in servers:
            load = stack.enter_context(Load())
            server = await stack.enter_async_context(entrant(load))
            await load.seat(server.drivers(rooms))
            await load.rest()
            running.append((load, server.pid))
        return await asyncio.gather(*(cost(*each) for each in running))
