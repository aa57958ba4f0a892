"""One step of a load test: what was measured, and what limited it. Nothing here does I/O."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from patternhall.tools.load.crowd import Sample

Limit = Literal["latency", "refusals", "errors", "generator", "max-players"]
PERCENTILES = (50, 95, 99)
SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 3000, 4000, 6000, 8000, 10_000, 12_000, 15_000)
LATER_STEP = 5000
SATURATED_PERCENT = 90
LATE_MS = 10
"""Less than this is the grain of timers, and no sign of a generator that cannot keep up."""


class Step(NamedTuple):
    players: int
    moves_per_second: float
    latency_ms: dict[str, float | None]
    refusals: Counter[str]
    errors: Counter[str]
    shortages: Counter[str]
    lateness_ms: float
    """The p99 of how long after they were due the moves were sent."""
    generator_percent: float
    """Of a core, for the busiest process."""
    server_percent: float | None
    """Of a core, without its workers. It is known only of a private server."""

    def limit(self, p99_ms: float) -> Limit | None:
        """Say what kept this step from holding, if anything did."""
        p99 = self.latency_ms["p99"] or 0
        if self.shortages:
            return "generator"
        if self.refusals:
            return "refusals"
        late = self.lateness_ms > max(LATE_MS, p99 / 3)
        if p99 > p99_ms and (late or self.generator_percent > SATURATED_PERCENT):
            return "generator"
        if self.errors:
            return "errors"
        return "latency" if p99 > p99_ms else None


def sizes(most: int) -> list[int]:
    """Give the number of players of each step. The first is about a hundredth of the last."""
    every = (*SIZES, *range(SIZES[-1] + LATER_STEP, most, LATER_STEP))
    return [*(size for size in every if min(most / 100, 200) <= size < most), most]


def step_of(players: int, samples: Sequence[Sample], server_percent: float | None) -> Step:
    """Put together what each process saw."""
    latencies = [seconds for sample in samples for seconds in sample.latencies]
    lateness = [seconds for sample in samples for seconds in sample.lateness]
    refusals: Counter[str] = sum((sample.refusals for sample in samples), Counter())
    errors: Counter[str] = sum((sample.errors for sample in samples), Counter())
    if not (latencies or refusals or errors):
        errors["no move could be made"] = 1
    return Step(
        players,
        round(sum(sample.moves / sample.seconds for sample in samples), 1),
        {f"p{percent}": _percentile_ms(latencies, percent) for percent in PERCENTILES},
        refusals,
        errors,
        sum((sample.shortages for sample in samples), Counter()),
        _percentile_ms(lateness, 99) or 0,
        round(max(sample.cpu_seconds / sample.seconds for sample in samples) * 100, 1),
        server_percent,
    )


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[min(int(len(values) * percent / 100), len(values) - 1)]


def _percentile_ms(seconds: Sequence[float], percent: float) -> float | None:
    return round(percentile(seconds, percent) * 1000, 2) if seconds else None
