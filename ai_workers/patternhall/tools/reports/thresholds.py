"""`--fail-if`: conditions on the numbers of the JSON report."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from patternhall.tools.harness.cannot_run import CannotRun

Figures = dict[str, Any]
"""A report, as its JSON has it."""

_OPERATORS: Mapping[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_FORM = re.compile(rf"\s*([\w.-]+)\s*({'|'.join(_OPERATORS)})\s*([-+]?\d*\.?\d+(?:e-?\d+)?)\s*")


class Threshold(NamedTuple):
    path: str
    comparison: str
    limit: float

    def __str__(self) -> str:
        return f"{self.path}{self.comparison}{self.limit:.15g}"

    def failure(self, report: Figures) -> str | None:
        """Says why the run fails by it, if so. A number that a whole run did not measure fails."""
        value = number_at(report, self.path)
        if value is None and _rose_from_zero(report, self.path):
            value = math.inf
        if value is None:
            return f"{self}: it was not measured" if report["finished"] else None
        if _OPERATORS[self.comparison](value, self.limit):
            return f"{self}: it is {round(value, 3):,}"
        return None


def number_at(report: Figures, path: str) -> float | None:
    """Finds the number at a path such as `latency_ms.p99` or `win_rates.0.score`, if any."""
    value: Any = report
    for name in path.split("."):
        try:
            value = value[int(name) if isinstance(value, list) else name]
        except (LookupError, TypeError, ValueError):
            return None
    sane = isinstance(value, int | float) and (not value or 1e-15 < abs(value) < 1e15)
    return value if sane else None


def _rose_from_zero(report: Figures, path: str) -> bool:
    """Tells whether a figure rose from zero, a change for which JSON has no number."""
    group, _, figure = path.partition(".")
    then, now = number_at(report, f"earlier.{figure}"), number_at(report, figure)
    return group == "change_percent" and then == 0 and bool(now)


def read_threshold(text: str, sample: Figures, list_items: str) -> Threshold:
    """Parses a threshold, or raises CannotRun.

    `sample` has every field that the report can have, but for the paths that match `list_items`.
    """
    form = _FORM.fullmatch(text)
    if form is None:
        advice = "write it like 'latency_ms.p99>200', with the quotes"
        raise CannotRun(f"cannot read --fail-if {text!r}: {advice}")
    path, known = form[1], list(_numbers(sample))
    if path not in known and not re.fullmatch(list_items, path):
        if path.startswith(("earlier.", "change_percent.")) and "earlier" not in sample:
            raise CannotRun(f"--fail-if {text!r} needs --compare")
        advice = " or ".join(get_close_matches(path, known, 3, 0))
        raise CannotRun(f"the report has no number {path!r} for --fail-if: try {advice}")
    return Threshold(path, form[2], float(form[3]))


def _numbers(fields: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _numbers(value, f"{prefix}{name}.")
        elif value is None or isinstance(value, int | float):
            yield prefix + name
