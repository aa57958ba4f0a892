"""The report as one HTML page that needs nothing else."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from patternhall.tools.reports.page import whole_page
from patternhall.tools.reports.plots import Axis, interval_bar, line_chart, round_ticks
from patternhall.tools.soak.findings import Case, Findings
from patternhall.tools.soak.report import cases, summary
from patternhall.tools.soak.report.cases import Invocation
from patternhall.tools.soak.timeline import Timeline
from patternhall.tools.traffic import json_line

FRAMES_SHOWN = 400
"""Of each case, from its end. The file beside the page has them all."""


def as_html(
    findings: Findings,
    invocation: Invocation,
    failures: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> str:
    verdict = summary.verdict(findings, failures)
    noted = escape("\n".join(notes))
    facts = "".join(
        f"<tr><th>{name}<td>{escape(text)}" for name, text in summary.facts(findings).items()
    )
    mood = "bad" if findings.violations or failures or findings.interrupted else "good"
    body = f"""<h1 class="{mood}">{escape(verdict)}</h1>
<pre>{escape(str(invocation))}</pre>
<table>{facts}</table>
{noted and f"<pre>{noted}</pre>"}
{_violations(findings, invocation)}
{_charts(findings.timeline)}
{_win_rates(findings)}
"""
    return whole_page(f"Patternhall soak: {verdict}", body)


def _violations(findings: Findings, invocation: Invocation) -> str:
    if not findings.cases:
        return ""
    counts = ", ".join(f"{count:,} {check}" for check, count in findings.violations.most_common())
    shown = "".join(_case(case, invocation) for case in findings.cases)
    return f"<h2>Violations</h2><p>In all: {counts}. These are the first cases.</p>{shown}"


def _case(case: Case, invocation: Invocation) -> str:
    told = "\n".join(f"{check}: {detail}" for check, detail in case.violations)
    html = f"<h3>{escape(cases.title(case))}</h3><pre>{escape(told)}</pre>"
    html += f"<p>Run it again: <code>{escape(invocation.again(case))}</code></p>"
    if case.game:
        frames = cases.frames(case.game)
        lines = [json_line(frame) for frame in frames[-FRAMES_SHOWN:]]
        label = f"{len(lines)} of {len(frames)} in {cases.frames_file(case.game)}"
        text = escape("\n".join(lines), quote=False)
        html += f"<details><summary>Frames: the last {label}</summary><pre>{text}</pre></details>"
    return html


def _charts(timeline: Timeline) -> str:
    slices, seconds = timeline.slices, timeline.slice_s
    # The last slice is only partly over, so a rate from it would dip for no reason.
    throughput = {
        "updates received": [part.updates / seconds for part in slices[:-1]],
        "bots' actions acknowledged": [part.latency.total() / seconds for part in slices[:-1]],
    }
    latency = {
        f"p{percent}": [part.latency.percentile_ms(percent) for part in slices]
        for percent in summary.PERCENTILES
    }
    memory = {
        "server, without its workers": [part.server_bytes / 2**20 or None for part in slices],
        "soak": [part.soak_bytes / 2**20 or None for part in slices],
    }
    axis = _time_axis(timeline)
    marks = ", ".join(f"{glyph} {escape(name)}" for name, glyph in axis.glyphs.items())
    return (
        f"<h2>Over time</h2><p>Each point covers {seconds:g} s. {marks and f'Faults: {marks}.'}</p>"
        + line_chart("Throughput, a second", axis, throughput)
        + line_chart("Latency from act to ok, ms", axis, latency)
        + line_chart("Resident memory, MiB", axis, memory)
    )


def _time_axis(timeline: Timeline) -> Axis:
    """Lays out the run's time, with a point in the middle of each slice and its faults marked."""
    slices = timeline.slices
    end = max(1, len(slices)) * timeline.slice_s
    points = [(n + 0.5) * timeline.slice_s for n in range(len(slices))]
    unit, name = (3600, "h") if end > 18_000 else (60, "min") if end > 300 else (1, "s")
    ticks = [
        (at * unit, f"{at:g} {name}") for at in round_ticks(end / unit, 10) if at * unit <= end
    ]
    marks = {
        fault: [at for at, part in zip(points, slices, strict=True) if part.faults[fault]]
        for fault in sorted(timeline.whole().faults, reverse=True)
    }
    return Axis(end, points, ticks, marks)


def _win_rates(findings: Findings) -> str:
    tables = []
    for mode, rates in groupby(summary.win_rates(findings), lambda rate: rate.mode):
        rows = "".join(
            f"<tr><td>{escape(rate.who)}<td>{rate.games:,}<td>{rate.score:.0%}"
            f"<td>{rate.low:.0%} to {rate.high:.0%}"
            f"<td>{interval_bar(rate.low, rate.score, rate.high)}"
            for rate in rates
        )
        head = f"<tr><th>{escape(mode)}<th>games<th>score<th>95% interval<th>0 to 100%"
        tables.append(f'<figure><table class="rates">{head}{rows}</table></figure>')
    if not tables:
        return ""
    return (
        "<h2>Win rates</h2><p>Two-seat games that were played to their end, with a draw as a half. "
        "<code>ai:</code> is the server's AI and <code>bot:</code> the same level on a socket. "
        "Opponents are mixed and faults cost turns, so use <code>patternhall arena</code> to "
        f"measure strength.</p>{''.join(tables)}"
    )
