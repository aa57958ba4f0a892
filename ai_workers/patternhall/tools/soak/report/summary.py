"""A soak's findings in a few lines."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from patternhall.tools.arena.strength import wilson
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.report import cases
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.memory import memory
from patternhall.tools.soak.targets.target import Gauges
from patternhall.tools.verify import printable

PERCENTILES = (50, 95, 99)
CASES_SHOWN = 5
CONTENDERS = {"program": "your program", "bot": "the soak's bots", "ai": "the server's AI"}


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


def verdict(findings: Findings, failures: Sequence[str]) -> str:
    count = findings.violations.total()
    found = f"{count:,} violation{'s' * (count != 1)}" if count else "No violations"
    early = ", stopped early" if findings.interrupted else "" if findings.ended else " so far"
    failed = f"Failed --fail-if {'; '.join(failures)}. " if failures else ""
    return f"{failed}{found} in {findings.games:,} game{'s' * (findings.games != 1)}{early}"


def facts(findings: Findings) -> dict[str, str]:
    latency = findings.timeline.whole().latency
    times = [f"p{p} {ms:.1f} ms" for p in PERCENTILES if (ms := latency.percentile_ms(p))]
    pace = f"{findings.seconds:,.1f} s, with game time at {findings.time_scale:g}×"
    lapsed = [
        f"{it.lapsed:,} by {CONTENDERS[kind]}" for kind, it in sorted(findings.conduct.items())
    ]
    lines = {
        "started": f"{findings.started_at:%Y-%m-%d %H:%M:%S} UTC, version {version('patternhall')}",
        "played": f"{findings.moves:,} moves in {pace}",
        "modes": _counted(findings.modes),
        "features": _counted(findings.features),
        "endings": _counted(findings.endings),
        "faults": _counted(findings.faults),
        "sockets": f"at most {findings.peak_connections:,} at once",
        "refused": _counted(findings.refusals),
        "not run": _not_run(findings),
        "latency": f"{', '.join(times)} from act to ok" if times else "not measured",
        "clocks": f"at worst {findings.late_s * 1000:,.0f} ms late, grace and lag included",
        "lapsed": f"prompts left to run out: {', '.join(lapsed) or 'none'}",
        "held": _held(findings),
        **{side: f"memory {used}" for side, used in memory(findings.timeline).items()},
    }
    if own := findings.conduct.get("program"):
        prompts = f"answered {own.answered:,} prompts and let {own.lapsed:,} lapse"
        lines["player"] = f"{prompts} in {own.games:,} games; forfeits: {_counted(own.forfeits)}"
    if findings.cut_short:
        lines["endings"] += f"; the end of the run cut {findings.cut_short:,} short"
    if findings.guests_left:
        lines["guests"] = f"{findings.guests_left:,} named `soak` could not be deleted"
    return lines


def as_text(
    findings: Findings,
    invocation: Invocation,
    folder: Path | None,
    failures: Sequence[str],
    notes: Sequence[str],
) -> str:
    lines = [f"{name:<8} {text}" for name, text in facts(findings).items()]
    lines.append(f"{'command':<8} {invocation}")
    lines += ["", *notes] if notes else []
    for case in findings.cases[:CASES_SHOWN]:
        lines += ["", f"{cases.title(case)}:"]
        for check, detail in case.violations:
            lines += textwrap.indent(f"{check}: {detail}", "  ").splitlines()
        if case.game and folder:
            lines.append(f"  frames: {folder / cases.frames_file(case.game)}")
            if record := cases.record_file(case.game, folder):
                lines.append(f"  view: {shlex.join(['patternhall', 'view', record])}")
        lines.append(f"  again: {invocation.again(case)}")
    kinds = f": {_counted(findings.violations)}" if findings.violations else ""
    return "\n".join(map(printable, [*lines, "", verdict(findings, failures) + kinds]))


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common()) or "none"


def _not_run(findings: Findings) -> str:
    kinds = {"the checks": list(findings.not_run()), "the faults": findings.faults_not_tried()}
    return (
        "; ".join(f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names) or "none"
    )


def _held(findings: Findings) -> str:
    before, after = findings.before, findings.after
    if before and findings.unfinished:
        return "not checked for leaks: a violation left a game unfinished"
    if before is None or after is None:
        cut_short = findings.interrupted or not findings.ended or before
        why = "the run did not finish" if cut_short else "the server is not the soak's own"
        return f"not checked for leaks: {why}"
    counts = [f"{n} {a}→{b}" for n, a, b in zip(Gauges._fields[:-1], before, after, strict=False)]
    return f"{', '.join(counts)}, memory {before.memory_bytes >> 20}→{after.memory_bytes >> 20} MiB"
