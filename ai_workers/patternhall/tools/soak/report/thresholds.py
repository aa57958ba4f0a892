"""`--fail-if`: conditions on the numbers of the JSON report."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from patternhall.tools.soak.report.figures import Figures, number_at
from patternhall.tools.soak.violation import CannotRun

_OPERATORS: Mapping[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_FORM = re.compile(rf"\s*([\w.-]+)\s*({'|'.join(_OPERATORS)})\s*([-+]?\d*\.?\d+(?:e-?\d+)?)\s*")
_LIST_ITEM = re.compile(
    r"win_rates\.\d+\.(games|score|low|high)|memory_mib\.(server|soak)\.quarters\.[0-3]"
)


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


def _rose_from_zero(report: Figures, path: str) -> bool:
    """Tells whether a figure rose from zero, a change for which JSON has no number."""
    group, _, figure = path.partition(".")
    then, now = number_at(report, f"earlier.{figure}"), number_at(report, figure)
    return group == "change_percent" and then == 0 and bool(now)


def read_threshold(text: str, sample: Figures) -> Threshold:
    """Parses a threshold. `sample` has every field that the report can have. Raises CannotRun."""
    form = _FORM.fullmatch(text)
    if form is None:
        advice = "write it like 'latency_ms.p99>200', with the quotes"
        raise CannotRun(f"cannot read --fail-if {text!r}: {advice}")
    path, known = form[1], list(_numbers(sample))
    if path not in known and not _LIST_ITEM.fullmatch(path):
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
