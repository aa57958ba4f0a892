"""A soak's findings as one JSON object, and its comparison with an earlier one."""

import json
from importlib.metadata import version
from pathlib import Path

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.reports.thresholds import Figures, number_at
from patternhall.tools.soak.checks.conduct import Conduct
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.report import cases, summary
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.memory import memory

COMPARED = (
    *("violations", "games_per_second", "moves_per_second", "latest_clock_ms"),
    *(f"latency_ms.p{percent}" for percent in summary.PERCENTILES),
    *("memory_mib.server.peak", "memory_mib.soak.peak"),
)


def figures(findings: Findings, invocation: Invocation, folder: Path | None) -> Figures:
    latency, seconds = findings.timeline.whole().latency, max(findings.seconds, 0.1)
    program = findings.conduct.get("program", Conduct())
    return {
        "version": version("patternhall"),
        "started_at": findings.started_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "finished": findings.ended and not findings.interrupted,
        "games": findings.games,
        "moves": findings.moves,
        "violations": findings.violations.total(),
        "faults": findings.faults.total(),
        "seconds": round(findings.seconds, 1),
        "games_per_second": round(findings.games / seconds, 3),
        "moves_per_second": round(findings.moves / seconds, 1),
        "interrupted": findings.interrupted,
        "command": str(invocation),
        "games_by_mode": findings.modes,
        "games_by_feature": findings.features,
        "games_by_ending": findings.endings,
        "violations_by_check": findings.violations,
        "faults_by_kind": findings.faults,
        "latency_ms": {f"p{p}": latency.percentile_ms(p) for p in summary.PERCENTILES},
        "latest_clock_ms": round(findings.late_s * 1000),
        "memory_mib": {side: it._asdict() for side, it in memory(findings.timeline).items()},
        "before": findings.before and findings.before._asdict(),
        "after": findings.after and findings.after._asdict(),
        "guests_left": findings.guests_left,
        "lapsed_prompts": {
            kind: findings.conduct.get(kind, Conduct()).lapsed for kind in summary.CONTENDERS
        },
        "player": {
            "games": program.games,
            "answered": program.answered,
            "lapsed": program.lapsed,
            "forfeits": program.forfeits.total(),
            "forfeits_by_reason": program.forfeits,
        },
        "win_rates": [rate._asdict() for rate in summary.win_rates(findings)],
        "cases": [
            {
                "game": case.game and case.game.plan.number,
                "room": case.game and case.game.room,
                "violations": [violation._asdict() for violation in case.violations],
                "frames": case.game and folder and str(folder / cases.frames_file(case.game)),
                "again": invocation.again(case),
            }
            for case in findings.cases
        ],
    }


def read_earlier(path: Path) -> Figures:
    """Reads an earlier run's report, to compare with. Raises CannotRun."""
    try:
        earlier = json.loads((path / "report.json" if path.is_dir() else path).read_bytes())
    except OSError as problem:
        raise CannotRun(f"cannot read {path}: {problem.strerror}") from None
    except ValueError:
        earlier = None
    if not isinstance(earlier, dict) or number_at(earlier, "games") is None:
        raise CannotRun(f"{path} is not the report.json of a soak")
    return earlier


def comparison(report: Figures, earlier: Figures) -> Figures:
    """Builds two more fields for the report, with the compared figures under their usual paths."""
    then: Figures = {name: earlier.get(name) for name in ("version", "started_at", "command")}
    change: Figures = {}
    for path in COMPARED:
        old, new = number_at(earlier, path), number_at(report, path)
        percent = round((new / old - 1) * 100, 1) if old and new is not None else None
        _put(then, path, old)
        _put(change, path, 0 if old == new == 0 else percent)
    return {"earlier": then, "change_percent": change}


def comparison_lines(report: Figures) -> list[str]:
    then = report["earlier"]
    lines = [f"against version {then['version']} at {then['started_at']}: {then['command']}"]
    for path in COMPARED:
        old, new = number_at(then, path), number_at(report, path)
        if old is not None and new is not None:
            percent = number_at(report["change_percent"], path)
            change = "" if percent is None else f" ({percent:+.0f}%)"
            lines.append(f"  {path:<23} {round(old, 2):,} → {round(new, 2):,}{change}")
    return lines


def _put(report: Figures, path: str, value: float | None) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        report = report.setdefault(parent, {})
    report[name] = value
