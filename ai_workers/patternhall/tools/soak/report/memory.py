"""Tells whether memory is flat: in the server, and in the soak itself."""

from statistics import linear_regression, median
from typing import NamedTuple

from patternhall.tools.soak.timeline import Timeline

QUARTERS = 4
TREND_SECONDS = 240
"""In a shorter run, a trend by the hour would only magnify the warming up."""


class Memory(NamedTuple):
    """Figures of resident memory, in MiB."""

    quarters: list[float]
    """The median of each quarter of the run."""
    peak: float | None
    growth_per_hour: float | None
    """The slope of a straight line fitted to the second half of the run."""

    def __str__(self) -> str:
        if not self.quarters:
            return "not measured"
        text = f"{', '.join(f'{mib:.0f}' for mib in self.quarters)} MiB by quarter of the run"
        if self.growth_per_hour is None:
            return text
        return f"{text}; {self.growth_per_hour:+.1f} MiB an hour in its second half"


def memory(timeline: Timeline) -> dict[str, Memory]:
    return {
        "server": _of([part.server_bytes for part in timeline.slices], timeline.slice_s),
        "soak": _of([part.soak_bytes for part in timeline.slices], timeline.slice_s),
    }


def _of(readings: list[int], slice_s: float) -> Memory:
    hours = [n * slice_s / 3600 for n, size in enumerate(readings) if size]
    mib = [round(size / 2**20, 1) for size in readings if size]
    count, half = len(mib), len(mib) // 2
    if count < QUARTERS:
        return Memory([], max(mib, default=None), None)
    parts = [mib[count * n // QUARTERS : count * (n + 1) // QUARTERS] for n in range(QUARTERS)]
    growth = None
    if len(readings) * slice_s >= TREND_SECONDS:
        growth = round(linear_regression(hours[half:], mib[half:]).slope, 1)
    return Memory([round(median(part), 1) for part in parts], max(mib), growth)
