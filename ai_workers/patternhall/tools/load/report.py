"""A load test's findings as a sentence, as JSON and as a page."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from importlib.metadata import version

from patternhall.tools.load.ramp import Findings, Plan
from patternhall.tools.load.steps import PERCENTILES, Step
from patternhall.tools.reports.page import whole_page
from patternhall.tools.reports.plots import Axis, line_chart, round_ticks
from patternhall.tools.reports.thresholds import Figures

COLUMNS = ("players", "moves/s", "p50 ms", "p99 ms", "server", "generator", "refused", "errors")
CAUSES = {
    "latency": "limited by the server's latency",
    "refusals": "limited by the server's refusals",
    "errors": "limited by requests that failed",
    "generator": "limited by the load generator, not the server",
    "max-players": "limited by --max-players, not the server",
    None: "stopped before it found a limit",
}
OVERLOADS = {
    "ai_lag_ms": "Its AI fell behind: give it more workers",
    "store_lag_ms": "Its store fell behind: give it a faster disk",
}
"""Limits that a higher setting would only hide."""


def sentence(findings: Findings) -> str:
    held = f"{findings.players:,} player{'s' * (findings.players != 1)}"
    if findings.limited_by and not findings.players:
        held = f"fewer than {findings.steps[0].players:,} players"
    return f"holds {held} at a p99 under {findings.plan.p99_ms:g} ms; {CAUSES[findings.limited_by]}"


def advice(findings: Findings) -> list[str]:
    """Say what went wrong in the last step, and what to do about it."""
    lines = []
    if findings.limited_by:
        lines.append(_remedy(findings, findings.steps[-1]))
    if findings.guests_left:
        lines.append(f"{findings.guests_left:,} of the test's guests could not be deleted.")
    return lines


def _remedy(findings: Findings, last: Step) -> str:
    at = f"At {last.players:,} players"
    match findings.limited_by:
        case "latency":
            return f"{at} the p99 was {last.latency_ms['p99']:,.1f} ms."
        case "refusals":
            remedy = _lifting(last.refusals.most_common(1)[0][0], findings.plan)
            return f"{at} the server refused requests: {_counted(last.refusals)}. {remedy}."
        case "errors":
            return f"{at} requests failed: {_counted(last.errors)}. See the server's log."
        case "generator" if last.shortages:
            return (
                f"{at} this machine could open no more sockets: {_counted(last.shortages)}. "
                "Raise `ulimit -n` and --processes, or use a second machine."
            )
        case "generator":
            return (
                f"{at} the generator was {last.generator_percent:.0f}% busy, and sent moves "
                f"{last.lateness_ms:,.0f} ms late at p99. Raise --processes if this machine has "
                "idle cores, or run the test from another machine with --url."
            )
    return "Every step held. Raise --max-players to find the server's limit."


def _lifting(limit: str, plan: Plan) -> str:
    """Say how to get past one of the server's limits."""
    if limit in OVERLOADS:
        return OVERLOADS[limit]
    if "address" not in limit and limit != "new_players_per_hour":
        return "Raise that setting"
    if plan.as_proxy:
        return (
            "It saw one address for all players: add this machine to its trusted_proxies, and give "
            "--url the server's own port"
        )
    return (
        "All players came from one address: add this machine to the server's trusted_proxies, and "
        "run the test with --as-proxy"
    )


def _counted(counts: Counter[str]) -> str:
    # The server's own words may be among them.
    shown = (f"{count:,} × {name!r}" for name, count in counts.most_common(3))
    return ", ".join(shown)


def cells(step: Step) -> list[str]:
    """Give a step's row under `COLUMNS`."""
    times = step.latency_ms["p50"], step.latency_ms["p99"]
    shares = step.server_percent, step.generator_percent
    return [
        f"{step.players:,}",
        f"{step.moves_per_second:,.0f}",
        *("-" if ms is None else f"{ms:,.1f}" for ms in times),
        *("-" if share is None else f"{share:.0f}%" for share in shares),
        f"{step.refusals.total():,}",
        f"{(step.errors + step.shortages).total():,}",
    ]


def figures(findings: Findings) -> Figures:
    held = [step for step in findings.steps if step.players == findings.players]
    at_most = held[0] if held else None
    return {
        "version": version("patternhall"),
        "started_at": findings.started_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "finished": findings.limited_by is not None,
        "summary": sentence(findings),
        "advice": advice(findings),
        "players": findings.players,
        "limited_by": findings.limited_by,
        "moves_per_second": at_most and at_most.moves_per_second,
        "latency_ms": at_most.latency_ms if at_most else {f"p{p}": None for p in PERCENTILES},
        "guests_left": findings.guests_left,
        "steps": [step._asdict() for step in findings.steps],
    }


def as_html(findings: Findings, failures: Sequence[str]) -> str:
    said = sentence(findings)
    notes = [*(f"Failed by --fail-if {each}." for each in failures), *advice(findings)]
    mood = "bad" if failures or not (findings.limited_by and findings.players) else "good"
    head = "".join(f"<th>{name}" for name in COLUMNS)
    rows = "".join(f"<tr><td>{'<td>'.join(cells(step))}" for step in findings.steps)
    return whole_page(
        f"Patternhall load test: {said}",
        f'<h1 class="{mood}">{escape(said[0].upper() + said[1:])}</h1>'
        + "".join(f"<p>{escape(note)}</p>" for note in notes)
        + f"<p>Against {escape(findings.plan.url or 'a private server')}, "
        f"on {findings.started_at:%Y-%m-%d at %H:%M} UTC.</p>"
        f"<table><tr>{head}{rows}</table>{_charts(findings) if findings.steps else ''}",
    )


def _charts(findings: Findings) -> str:
    steps = findings.steps
    ticks = round_ticks(max(steps[-1].players, 10), 10)
    axis = Axis(ticks[-1], [step.players for step in steps], [(at, f"{at:,.0f}") for at in ticks])
    latency = {name: [step.latency_ms[name] for step in steps] for name in ("p50", "p99")}
    latency["the limit"] = [findings.plan.p99_ms] * len(steps)
    busy: dict[str, Sequence[float | None]] = {"generator": [s.generator_percent for s in steps]}
    if not findings.plan.url:
        busy["server, without its workers"] = [step.server_percent for step in steps]
    return (
        "<h2>By the number of players</h2>"
        + line_chart("From a move to the opponent, ms", axis, latency)
        + line_chart("Moves a second", axis, {"landed": [s.moves_per_second for s in steps]})
        + line_chart("Busy, % of a core", axis, busy)
    )
