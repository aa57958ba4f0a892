"""Dealing a board with its three targets (H4, H5)."""

from functools import cache
from itertools import islice
from random import Random
from typing import TypedDict

from patternhall.engine.hidden_patterns.board import (
    ARROWS,
    COLUMNS,
    CORNERS,
    ROWS,
    find_matches,
    turns,
)

TARGETS = 3
MATCHES = range(3, 9)
PLANTINGS = range(2, 8)
"""Chance adds about one match to each target, and a crowded board takes some away."""
TRIES_PER_PLANTING = 6

_TOP_LEFTS = [r * COLUMNS + c for r, c in CORNERS.values()]
_ARROW_OF_BYTE = ARROWS.encode() * 64
_NO_PLACE = bytes(range(len(_TOP_LEFTS) * 4, 256))
"""A random byte is a corner and a turn, unless it is one of these few."""


class Sheet(TypedDict):
    """A board and the targets hidden in it."""

    board: list[str]
    targets: list[list[str]]


def deal_sheet(rng: Random) -> Sheet:
    """Deal a board and its targets.

    Chance is drawn in bulk, because each draw of secure randomness is a system call.
    """
    targets = _pick_targets(rng)
    while True:
        board = _plant(rng, targets)
        if all(len(find_matches(board, turned[0])) in MATCHES for turned in targets):
            return {"board": board, "targets": [list(turned[0]) for turned in targets]}


def _arrows(rng: Random, count: int) -> str:
    return rng.randbytes(count).translate(_ARROW_OF_BYTE).decode()


@cache
def _turns_of(block: str) -> list[tuple[str, str]]:
    return turns((block[:2], block[2:]))


def _pick_targets(rng: Random) -> list[list[tuple[str, str]]]:
    """Three targets, each as its four turns, with all twelve different."""
    targets: list[list[tuple[str, str]]] = []
    while len(targets) < TARGETS:
        block = _arrows(rng, 4)
        turned = _turns_of(block)
        if len(set(turned)) == 4 and not any(turned[0] in other for other in targets):
            targets.append(turned)
    return targets


def _plant(rng: Random, targets: list[list[tuple[str, str]]]) -> list[str]:
    """A random board with each target planted where it spoils no earlier planting."""
    wanted = [rng.choice(PLANTINGS) for _ in targets]
    # By turns, so that no target always has the crowded board.
    plantings = [
        t for n in range(max(wanted)) for t, most in zip(targets, wanted, strict=True) if n < most
    ]
    places = iter(rng.randbytes(len(plantings) * TRIES_PER_PLANTING).translate(None, _NO_PLACE))
    cells = list(_arrows(rng, len(ROWS) * COLUMNS))
    planted: dict[int, str] = {}
    at = planted.get
    for turned in plantings:
        for place in islice(places, TRIES_PER_PLANTING):
            upper, lower = turned[place & 3]
            a, b, c, d = upper[0], upper[1], lower[0], lower[1]
            top = _TOP_LEFTS[place >> 2]
            low = top + COLUMNS
            if at(top, a) == a and at(top + 1, b) == b and at(low, c) == c and at(low + 1, d) == d:
                planted.update({top: a, top + 1: b, low: c, low + 1: d})
                break
    for cell, arrow in planted.items():
        cells[cell] = arrow
    text = "".join(cells)
    return [text[start : start + COLUMNS] for start in range(0, len(text), COLUMNS)]
