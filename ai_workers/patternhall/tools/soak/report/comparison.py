"""`--compare`: the change from the last run that passed."""

import json
import shlex
from pathlib import Path

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.reports.thresholds import Figures, number_at
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.summary import PERCENTILES

COMPARED = (
    *("violations", "games_per_second", "moves_per_second", "latest_clock_ms"),
    *(f"latency_ms.p{percent}" for percent in PERCENTILES),
    *("memory_mib.server.peak", "memory_mib.soak.peak"),
)
MAY_DIFFER = ("--seed", "--first", "--patience", "--compare", "--fail-if")
"""The flags that leave two runs alike."""
MAX_BYTES = 4 << 20
MAX_TEXT = 2000


def read_baseline(path: Path, invocation: Invocation) -> Figures:
    """Reads the figures of an earlier run, or if that failed, of the one that it was compared with.

    Raises CannotRun.
    """
    earlier = _read(path / "report.json" if path.is_dir() else path)
    baseline = earlier.get("earlier") if earlier.get("passed") is False else earlier
    if not isinstance(baseline, dict):
        raise CannotRun(f"the run of {path} did not pass: compare with one that did")
    if "command" in baseline:
        try:
            then = _flags(str(baseline["command"])[:MAX_TEXT])
        except ValueError:
            raise CannotRun(f"{path} is not the report.json of a soak") from None
        now = _flags(str(invocation))
        if unlike := sorted({flag for flag, _ in then.items() ^ now.items()}):
            raise CannotRun(f"{path} is of another kind of run: {unlike[0]!r} differs")
    return baseline


def comparison(report: Figures, baseline: Figures) -> Figures:
    """Builds two more fields for the report, with the compared figures under their usual paths."""
    about = (name for name in ("version", "started_at", "command") if name in baseline)
    then: Figures = {name: str(baseline[name])[:MAX_TEXT] for name in about}
    change: Figures = {}
    for path in COMPARED:
        old, new = number_at(baseline, path), number_at(report, path)
        percent = round((new / old - 1) * 100, 1) if old and new is not None else None
        _put(then, path, old)
        _put(change, path, 0 if old == new == 0 else percent)
    return {"earlier": then, "change_percent": change}


def comparison_lines(report: Figures) -> list[str]:
    then = report["earlier"]
    lines = [f"against version {then.get('version')} at {then.get('started_at')}"]
    for path in COMPARED:
        old, new = number_at(then, path), number_at(report, path)
        if old is not None and new is not None:
            percent = number_at(report["change_percent"], path)
            change = "" if percent is None else f" ({percent:+.0f}%)"
            lines.append(f"  {path:<23} {round(old, 2):,} → {round(new, 2):,}{change}")
    return lines


def _read(path: Path) -> Figures:
    try:
        with path.open("rb") as file:
            earlier = json.loads(file.read(MAX_BYTES))
    except OSError as problem:
        raise CannotRun(f"cannot read {path}: {problem.strerror}") from None
    except (ValueError, RecursionError):
        earlier = None
    if not isinstance(earlier, dict) or number_at(earlier, "games") is None:
        raise CannotRun(f"{path} is not the report.json of a soak")
    return earlier


def _flags(command: str) -> dict[str, str]:
    words = shlex.split(command)
    return {
        flag: "" if value.startswith("--") else value
        for flag, value in zip(words, [*words[1:], ""], strict=False)
        if flag.startswith("--") and flag not in MAY_DIFFER
    }


def _put(report: Figures, path: str, value: float | None) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        report = report.setdefault(parent, {})
    report[name] = value
