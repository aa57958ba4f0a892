"""Line charts and interval bars as SVG.

Each shape is drawn by its attributes alone, since Jenkins and others block a page's stylesheet.
The stylesheet only changes the colours for a dark page.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

WIDTH, HEIGHT = 900, 178
LEFT, RIGHT, TOP, BOTTOM = 52, 24, 16, 26
GLYPHS = "▼◆●■▲✚✖★"
CROWDED = 60
"""With more marks than this, their lines would hide the data, and only the glyphs are drawn."""
HUES = ("#1f6fc4", "#b96a00", "#9a3fb0")
_GRID = 'class="grid" fill="none" stroke="#d9dee5"'
_DASHED = 'fill="none" stroke="#8a94a3" stroke-dasharray="2 4"'

Series = Mapping[str, Sequence[float | None]]
"""By name, a value for each point of the axis."""


class Axis(NamedTuple):
    """The horizontal axis of a chart, which runs from 0 to `end`."""

    end: float
    points: Sequence[float]
    ticks: Sequence[tuple[float, str]]
    marks: Mapping[str, Sequence[float]] = {}
    """By name, where something happened. Each name gets a glyph above the chart."""

    def x(self, value: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * value / self.end, 1)

    @property
    def glyphs(self) -> dict[str, str]:
        return {name: GLYPHS[index % len(GLYPHS)] for index, name in enumerate(self.marks)}


def round_ticks(end: float, about: int) -> list[float]:
    """Give round numbers from 0 to at least `end`, in at most about this many steps."""
    power = math.pow(10, math.floor(math.log10(end / about)))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= end / about)
    return [n * step for n in range(math.ceil(end / step) + 1)]


def line_chart(title: str, axis: Axis, series: Series) -> str:
    """Draw up to three lines over an axis."""
    highest = max((value or 0 for values in series.values() for value in values), default=0)
    ticks = round_ticks(highest or 1, 5)
    foot = TOP + 11 * len(axis.marks) + HEIGHT

    def y(value: float) -> float:
        return round(foot - HEIGHT * value / ticks[-1], 1)

    parts, keys = [], []
    for tick in ticks:
        parts.append(f'<path {_GRID} d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{tick:,g}</text>')
    for at, label in axis.ticks:
        parts.append(f'<text x="{axis.x(at)}" y="{foot + 18}" text-anchor="middle">{label}</text>')
    parts += _marks(axis, foot)
    for index, (name, values) in enumerate(series.items()):
        pairs = zip(axis.points, values, strict=False)
        points = [None if value is None else f"{axis.x(at)} {y(value)}" for at, value in pairs]
        # A gap lifts the pen. `h0` leaves a dot where a point has no neighbour.
        strokes = (
            f"L{point}" if last else f"M{point}h0"
            for last, point in zip([None, *points], points, strict=False)
            if point
        )
        parts.append(_line(index, "".join(strokes)))
        swatch = f'<svg width="22" height="10" aria-hidden="true">{_line(index, "M6 5H20")}</svg>'
        keys.append(f"<span>{swatch} {escape(name)}</span>")
    return (
        f"<figure><figcaption><b>{escape(title)}</b> {' '.join(keys)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {foot + BOTTOM}" role="img" aria-label="{escape(title)}" '
        f'font-size="12" font-family="sans-serif" fill="#5b6675">{"".join(parts)}</svg></figure>'
    )


def interval_bar(low: float, value: float, high: float) -> str:
    """Draw a share and its interval, on a scale from 0 to 1 with a half marked."""
    return (
        '<svg class="bar" viewBox="-4 0 208 14" width="208" aria-hidden="true">'
        f'<path {_GRID} d="M0 7H200M100 0V14"/>'
        f"{_line(0, f'M{low * 200:.1f} 7H{high * 200:.1f}')}"
        f'<circle class="s0" fill="{HUES[0]}" cx="{value * 200:.1f}" cy="7" r="3"/></svg>'
    )


def _line(index: int, path: str) -> str:
    return (
        f'<path class="line s{index}" fill="none" stroke="{HUES[index]}" stroke-width="2" '
        f'stroke-linecap="round" stroke-linejoin="round" d="{path}"/>'
    )


def _marks(axis: Axis, foot: float) -> Iterable[str]:
    crowded = sum(map(len, axis.marks.values())) > CROWDED
    for row, (name, glyph) in enumerate(axis.glyphs.items()):
        level, tip = TOP - 4 + 11 * row, f"<title>{escape(name)}</title>"
        for x in map(axis.x, axis.marks[name]):
            yield f'<text class="mark" x="{x}" y="{level}" text-anchor="middle">{glyph}{tip}</text>'
            if not crowded:
                yield f'<path {_DASHED} d="M{x} {level + 2}V{foot}"/>'
