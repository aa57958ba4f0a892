"""A soak's findings in a few lines, and as one JSON object."""

import json
import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from patternhall.tools.arena.strength import wilson
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.report import cases
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.targets.target import Gauges
from patternhall.tools.verify import printable

PERCENTILES = (50, 95, 99)
CASES_SHOWN = 5


class WinRate(NamedTuple):
    mode: str
    who: str
    games: int
    score: float
    low: float
    high: float


def win_rates(findings: Findings) -> list[WinRate]:
    rates = [
        WinRate(mode, who, s.games, s.score / s.games, *wilson(s.score / s.games, s.games))
        for (mode, who), s in findings.shares.items()
    ]
    return sorted(rates, key=lambda r: (r.mode, r.who if r.who.startswith("seat") else "", r.score))


def verdict(findings: Findings) -> str:
    count = findings.violations.total()
    found = f"{count:,} violation{'s' * (count != 1)}" if count else "No violations"
    early = ", stopped early" if findings.interrupted else ""
    return f"{found} in {findings.games:,} game{'s' * (findings.games != 1)}{early}"


def facts(findings: Findings) -> dict[str, str]:
    latency = findings.timeline.whole().latency
    times = [f"p{p} {ms:.1f} ms" for p in PERCENTILES if (ms := latency.percentile_ms(p))]
    pace = f"{findings.seconds:,.1f} s, with game time at {findings.time_scale:g}×"
    return {
        "played": f"{findings.moves:,} moves in {pace}",
        "modes": _counted(findings.modes),
        "endings": _counted(findings.endings),
        "faults": _counted(findings.faults),
        "latency": f"{', '.join(times)} from act to ok" if times else "not measured",
        "clocks": f"at worst {findings.late_s * 1000:,.0f} ms late, grace and lag included",
        "held": _held(findings),
    }


def as_text(findings: Findings, invocation: Invocation, folder: Path | None) -> str:
    lines = [f"{name:<8} {text}" for name, text in facts(findings).items()]
    lines.append(f"{'command':<8} {invocation}")
    for case in findings.cases[:CASES_SHOWN]:
        lines += ["", f"{cases.title(case)}:"]
        for check, detail in case.violations:
            lines += textwrap.indent(f"{check}: {detail}", "  ").splitlines()
        if case.game and folder:
            lines.append(f"  frames: {folder / cases.frames_file(case.game)}")
        lines.append(f"  again: {invocation.again(case)}")
    kinds = f": {_counted(findings.violations)}" if findings.violations else ""
    return "\n".join(map(printable, [*lines, "", verdict(findings) + kinds]))


def as_json(findings: Findings, invocation: Invocation, folder: Path | None) -> str:
    latency = findings.timeline.whole().latency
    report = {
        "games": findings.games,
        "moves": findings.moves,
        "violations": findings.violations.total(),
        "faults": findings.faults.total(),
        "seconds": round(findings.seconds, 1),
        "interrupted": findings.interrupted,
        "command": str(invocation),
        "games_by_mode": findings.modes,
        "games_by_ending": findings.endings,
        "violations_by_check": findings.violations,
        "faults_by_kind": findings.faults,
        "latency_ms": {f"p{p}": latency.percentile_ms(p) for p in PERCENTILES},
        "latest_clock_ms": round(findings.late_s * 1000),
        "before": findings.before and findings.before._asdict(),
        "after": findings.after and findings.after._asdict(),
        "win_rates": [rate._asdict() for rate in win_rates(findings)],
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
    return json.dumps(report)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common()) or "none"


def _held(findings: Findings) -> str:
    before, after = findings.before, findings.after
    if before is None or after is None:
        cut_short = findings.interrupted or before
        why = "the run did not finish" if cut_short else "the server is not the soak's own"
        return f"not checked for leaks: {why}"
    counts = [f"{n} {a}→{b}" for n, a, b in zip(Gauges._fields[:-1], before, after, strict=False)]
    return f"{', '.join(counts)}, memory {before.memory_bytes >> 20}→{after.memory_bytes >> 20} MiB"
