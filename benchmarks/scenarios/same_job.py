"""A move's cost beside the last release, and beside a Colyseus that does the same job."""

from collections import defaultdict
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.peers.earlier import LAST_RELEASE, checked_out, on_path
from benchmarks.peers.entrants import OURS, SAME_JOB, entrants, same_job
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.meter import Reading
from benchmarks.rig.server import FAST_CLOCKS
from benchmarks.scenarios.compare import saturated
from benchmarks.scenarios.steady import paced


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
