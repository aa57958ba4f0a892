"""Dealing a board with its three targets (H4, H5)."""

from collections import Counter
from random import Random
from typing import TypedDict

from patternhall.engine.hidden_patterns.board import ARROWS, COLUMNS, CORNERS, ROWS, blocks, turns

TARGETS = 3
MATCHES = range(3, 9)
PLANTINGS = range(2, 8)
"""Chance adds about one match to each target, and a crowded board takes some away."""
TRIES_PER_PLANTING = 6

_TOP_LEFTS = [r * COLUMNS + c for r, c in CORNERS.values()]
_OFFSETS = (0, 1, COLUMNS, COLUMNS + 1)


class Sheet(TypedDict):
    """A board and the targets hidden in it."""

    board: list[str]
    targets: list[list[str]]


def deal_sheet(rng: Random) -> Sheet:
    targets = _pick_targets(rng)
    while True:
        board = _plant(rng, targets)
        counts = Counter(blocks(board).values())
        if all(sum(counts[block] for block in turned) in MATCHES for turned in targets):
            return {"board": board, "targets": [[t[0][:2], t[0][2:]] for t in targets]}


def _arrows(rng: Random, count: int) -> str:
    return "".join([ARROWS[byte & 3] for byte in rng.randbytes(count)])


def _pick_targets(rng: Random) -> list[list[str]]:
    """Three targets, each as the blocks of its four turns, with all twelve blocks different."""
    targets: list[list[str]] = []
    while len(targets) < TARGETS:
        block = _arrows(rng, 4)
        turned = [top + bottom for top, bottom in turns((block[:2], block[2:]))]
        if len(set(turned)) == 4 and not any(block in other for other in targets):
            targets.append(turned)
    return targets


def _plant(rng: Random, targets: list[list[str]]) -> list[str]:
    """A random board with each target planted where it spoils no earlier planting."""
    plantings = [turned for turned in targets for _ in range(rng.choice(PLANTINGS))]
    rng.shuffle(plantings)
    planted: dict[int, str] = {}
    for turned in plantings:
        for _ in range(TRIES_PER_PLANTING):
            corner, turn = divmod(rng.randrange(len(_TOP_LEFTS) * 4), 4)
            cells = [_TOP_LEFTS[corner] + offset for offset in _OFFSETS]
            arrows = dict(zip(cells, turned[turn], strict=True))
            if all(planted.get(cell, arrow) == arrow for cell, arrow in arrows.items()):
                planted.update(arrows)
                break
    noise = _arrows(rng, len(ROWS) * COLUMNS)
    text = "".join([planted.get(cell, arrow) for cell, arrow in enumerate(noise)])
    return [text[start : start + COLUMNS] for start in range(0, len(text), COLUMNS)]
