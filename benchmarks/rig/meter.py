"""What a stretch of load cost, and how long its moves took."""

from collections import Counter
from collections.abc import Awaitable, Sequence
from time import perf_counter, process_time
from typing import NamedTuple

from benchmarks.rig import machine
from patternhall.tools.load import steps
from patternhall.tools.load.generator import InvalidRun, Load


class Reading(NamedTuple):
    seconds: float
    moves: int
    server_seconds: float
    generator_seconds: float
    other_seconds: float
    """What else ran on the two cores meanwhile. Much of it makes a reading doubtful."""
    latencies: list[float]
    counts: Counter[str]

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    @property
    def move_us(self) -> float:
        return self.server_seconds / self.moves * 1e6

    @property
    def server_percent(self) -> float:
        return self.server_seconds / self.seconds * 100

    @property
    def generator_percent(self) -> float:
        return self.generator_seconds / self.seconds * 100

    @property
    def other_percent(self) -> float:
        return max(0, self.other_seconds) / self.seconds * 100

    def latency_ms(self, percent: float) -> float:
        return percentile(self.latencies, percent) * 1000


def percentile(values: Sequence[float], percent: float) -> float:
    if not values:
        raise InvalidRun("there is nothing to take a percentile of: run for longer")
    return steps.percentile(values, percent)


async def measure(load: Load, pids: Sequence[int], stretch: Awaitable[None]) -> Reading:
    """Measure a stretch of load.

    Everything that the processes do meanwhile is charged to the moves that land.
    """

    def clocks() -> tuple[float, ...]:
        server = sum(map(machine.cpu_seconds, pids))
        return perf_counter(), server, process_time(), machine.busy_seconds()

    load.latencies, earlier, before = [], load.counts.copy(), clocks()
    await stretch
    seconds, server, generator, busy = (b - a for a, b in zip(before, clocks(), strict=True))
    latencies, load.latencies, counts = load.latencies, [], load.counts - earlier
    moves = len(latencies) - counts["stale"]
    if moves <= 0:
        raise InvalidRun("no move landed: run for longer")
    return Reading(seconds, moves, server, generator, busy - server - generator, latencies, counts)
