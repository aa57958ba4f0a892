"""A soak's findings as one JSON object."""

from importlib.metadata import version
from pathlib import Path

from patternhall.tools.reports.thresholds import Figures
from patternhall.tools.soak.checks.conduct import Conduct
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.report import cases, summary
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.report.memory import memory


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
        "games_cut_short": findings.cut_short,
        "refusals": findings.refusals,
        "peak_connections": findings.peak_connections,
        "not_run": findings.not_run(),
        "faults_not_tried": findings.faults_not_tried(),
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
                "record": case.game and folder and cases.record_file(case.game, folder),
                "again": invocation.again(case),
            }
            for case in findings.cases
        ],
    }
