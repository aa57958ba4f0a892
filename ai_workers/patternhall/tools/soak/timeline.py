"""Measurements over time, in memory that does not grow with the length of the run."""

import math
import time
from collections import Counter
from dataclasses import dataclass, field

MAX_SLICES = 240
FIRST_SLICE_S = 1.0
BIN_RATIO = 1.05
SHORTEST_S = 1e-5


class Latency(Counter[int]):
    """A histogram whose bins are each 5% wider than the last."""

    def add(self, seconds: float) -> None:
        self[round(math.log(max(seconds, SHORTEST_S), BIN_RATIO))] += 1

    def percentile_ms(self, percent: float) -> float | None:
        wanted = self.total() * percent / 100
        for index in sorted(self):
            wanted -= self[index]
            if wanted <= 0:
                return BIN_RATIO**index * 1000
        return None


@dataclass
class Slice:
    updates: int = 0
    latency: Latency = field(default_factory=Latency)
    """From each `act` of a bot to its `ok`."""
    faults: Counter[str] = field(default_factory=Counter)
    server_bytes: int = 0
    soak_bytes: int = 0

    def absorb(self, other: "Slice") -> "Slice":
        self.updates += other.updates
        self.latency.update(other.latency)
        self.faults.update(other.faults)
        self.server_bytes = max(self.server_bytes, other.server_bytes)
        self.soak_bytes = max(self.soak_bytes, other.soak_bytes)
        return self


class Timeline:
    """A run's measurements, in equal slices of time.

    When there are too many, each pair becomes one.
    """

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.slice_s = FIRST_SLICE_S
        self.slices: list[Slice] = []

    def now(self) -> Slice:
        return self.at(time.monotonic() - self.began)

    def at(self, seconds: float) -> Slice:
        while (index := int(seconds / self.slice_s)) >= len(self.slices):
            if len(self.slices) < MAX_SLICES:
                self.slices.append(Slice())
            else:
                pairs = zip(self.slices[::2], self.slices[1::2], strict=True)
                self.slices = [first.absorb(second) for first, second in pairs]
                self.slice_s *= 2
        return self.slices[index]

    def whole(self) -> Slice:
        whole = Slice()
        for part in self.slices:
            whole.absorb(part)
        return whole
