"""A measured figure with its target, and the table that shows them."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    runs: Sequence[float] = ()
    """The single readings, where the value is their median."""

    @property
    def met(self) -> bool | None:
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least

    def row(self) -> str:
        shown = f"{_rounded(self.value)} {self.unit}"
        if len(self.runs) > 1:
            shown += f" ({_rounded(min(self.runs))}–{_rounded(max(self.runs))})"
        verdict = ""
        if self.met is not None:
            bound = f"≥ {self.at_least:g}" if self.at_most is None else f"≤ {self.at_most:g}"
            verdict = f"{bound}: {'met' if self.met else 'MISSED'}"
        return f"  {self.name:<68} {shown:<28} {verdict}".rstrip()


def median_of(name: str, runs: Sequence[float], unit: str = "") -> Figure:
    return Figure(name, median(runs), unit, runs=runs)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
