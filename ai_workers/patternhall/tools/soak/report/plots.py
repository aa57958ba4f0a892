"""Line charts and interval bars as SVG, for a page that needs no script and no network."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from patternhall.tools.soak.timeline import Timeline

WIDTH, HEIGHT = 900, 220
LEFT, RIGHT, TOP, BOTTOM = 52, 24, 16, 26
GLYPHS = "▼◆●■▲✚✖★"
CROWDED = 60
"""With more marks than this, their lines would hide the data, and only the glyphs are drawn."""

Series = Mapping[str, Sequence[float | None]]
"""By name, a value for each slice of the timeline."""


def fault_glyphs(timeline: Timeline) -> dict[str, str]:
    names = sorted(timeline.whole().faults, reverse=True)
    return {name: GLYPHS[index % len(GLYPHS)] for index, name in enumerate(names)}


def line_chart(title: str, timeline: Timeline, series: Series) -> str:
    """Draws a figure over the run's time, with its faults marked above it."""
    highest = max((value or 0 for values in series.values() for value in values), default=0)
    y_step = _round_step((highest or 1) / 5)
    top = y_step * math.ceil((highest or 1) / y_step)
    count = max(1, len(timeline.slices))
    head = TOP + 11 * len(fault_glyphs(timeline))
    foot = head + HEIGHT - TOP - BOTTOM

    def x(slices: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * slices / count, 1)

    def y(value: float) -> float:
        return round(foot - (foot - head) * value / top, 1)

    parts = []
    for tick in (y_step * n for n in range(round(top / y_step) + 1)):
        parts.append(f'<path class="grid" d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:,g}</text>')
    for seconds, label in _time_ticks(count * timeline.slice_s):
        at = x(seconds / timeline.slice_s)
        parts.append(f'<text x="{at}" y="{foot + 18}" text-anchor="middle">{label}</text>')
    crowded = sum(len(part.faults) for part in timeline.slices) > CROWDED
    for row, (name, glyph) in enumerate(fault_glyphs(timeline).items()):
        for at in (x(n + 0.5) for n, part in enumerate(timeline.slices) if part.faults[name]):
            level, tip = TOP - 4 + 11 * row, f"<title>{escape(name)}</title>"
            parts.append(f'<text class="mark" x="{at}" y="{level}">{glyph}{tip}</text>')
            if not crowded:
                parts.append(f'<path class="fault" d="M{at} {level + 2}V{foot}"/>')
    keys = []
    for index, (name, values) in enumerate(series.items()):
        points = [None if v is None else f"{x(n + 0.5)} {y(v)}" for n, v in enumerate(values)]
        # A gap lifts the pen. `h0` leaves a dot where a point has no neighbour.
        strokes = (
            f"L{point}" if last else f"M{point}h0"
            for last, point in zip([None, *points], points, strict=False)
            if point
        )
        parts.append(f'<path class="line s{index}" d="{"".join(strokes)}"/>')
        keys.append(f'<span class="key s{index}">{escape(name)}</span>')
    return (
        f"<figure><figcaption><b>{escape(title)}</b> {' '.join(keys)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {foot + BOTTOM}" role="img" aria-label="{escape(title)}">'
        f"{''.join(parts)}</svg></figure>"
    )


def interval_bar(low: float, value: float, high: float) -> str:
    """Draws a share and its interval, on a scale from 0 to 1 with a half marked."""
    return (
        '<svg class="bar" viewBox="-4 0 208 14" aria-hidden="true">'
        '<path class="grid" d="M0 7H200M100 0V14"/>'
        f'<path class="line s0" d="M{low * 200:.1f} 7H{high * 200:.1f}"/>'
        f'<circle class="s0" cx="{value * 200:.1f}" cy="7" r="3"/></svg>'
    )


def _round_step(least: float) -> float:
    power = math.pow(10, math.floor(math.log10(least)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _time_ticks(seconds: float) -> Iterator[tuple[float, str]]:
    unit, name = (3600, "h") if seconds > 18_000 else (60, "min") if seconds > 300 else (1, "s")
    step = _round_step(seconds / unit / 10)
    for n in range(int(seconds / unit / step) + 1):
        yield n * step * unit, f"{n * step:g} {name}"
