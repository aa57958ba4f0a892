"""Par for a High Score deal: a beam search that knows the order of the tiles."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from patternhall.ai.pattern_king.effort import Deadline
from patternhall.ai.pattern_king.knowledge import Knowledge, Stake
from patternhall.ai.pattern_king.outlook import Outlook
from patternhall.ai.pattern_king.positions import Floats
from patternhall.engine.pattern_king import CELLS, find_goal
from patternhall.engine.pattern_king.decks import MIN_TILES
from patternhall.engine.pattern_king.high_score import Puzzle
from patternhall.engine.pattern_king.table import ROW, Action, placing, put
from patternhall.protocol.jobs import Solution

WIDTHS = (1, 3, 8, 24)
"""Most deals fall to a narrow beam, and the first always gets to finish."""
ROWS_PER_BOARD = 2
"""More would crowd the beam with lines that differ only in a burn."""


class Line(NamedTuple):
    actions: tuple[Action, ...]
    board: tuple[int, ...]
    row: tuple[int, ...]
    top: int
    """Where the deck goes on, in the puzzle's tiles."""


class Take(NamedTuple):
    """A turn without its cell."""

    before: tuple[Action, ...]
    slot: int | None
    tile: int
    row: tuple[int, ...]
    top: int


def find_par(puzzle: Puzzle, deadline: Deadline) -> Solution:
    """Only a line that completes every goal is proven to be the best."""
    goals, tiles = puzzle["goals"], puzzle["tiles"]
    start = Line((), (0,) * len(CELLS), tuple(tiles[:ROW]), ROW)
    stakes = [Stake(card, mine=True) for card in goals]
    reachable = Counter(tiles[ROW:MIN_TILES])
    outlook = Outlook(Knowledge(start.board, start.row, reachable, stakes, solo=True))
    most = sum(card["points"] for card in goals)
    best_score, best_line = -1, start
    for width in WIDTHS:
        line = _beam(outlook, tiles, start, width, deadline if width > 1 else Deadline(None))
        if line is None:
            break
        score = sum(card["points"] for card in goals if find_goal(line.board, card["hexes"]))
        if score > best_score:
            best_score, best_line = score, line
        if score == most:
            break
    return Solution(best_score, best_score == most, [dict(a) for a in best_line.actions])


def _beam(
    outlook: Outlook, deck: list[int], start: Line, width: int, deadline: Deadline
) -> Line | None:
    lines, positions = [start], outlook.now
    while positions.left:
        takes = [_takes(line, deck) for line in lines]
        tiles = np.array([[take.tile for take in each] for each in takes], np.uint32)
        rows = np.array([[take.row for take in each] for each in takes], np.uint32)
        cells = positions.empty_cells()
        after = outlook.place(
            positions, tiles[..., None], cells[:, None], np.moveaxis(rows, 2, 0)[..., None]
        )
        values = []
        for chunk in np.arange(len(after.empty)).reshape(len(lines), -1):
            if deadline.passed():
                return None
            values.append(outlook.values(after.take(chunk))[0, 0].reshape(-1, positions.left))
        kept = _fittest(lines, takes, cells.tolist(), np.array(values), width)
        lines, positions = list(kept.values()), after.take(np.array(list(kept)))
    return lines[0]


def _takes(line: Line, deck: list[int]) -> list[Take]:
    takes = []
    for burn in (None, *range(ROW)):
        row, top = line.row, line.top
        before: tuple[Action, ...] = ()
        if burn is not None:
            before, row, top = ({"type": "burn", "slot": burn},), put(row, burn, deck[top]), top + 1
        takes += [Take(before, s, row[s], put(row, s, deck[top]), top + 1) for s in range(ROW)]
        takes.append(Take((*before, {"type": "draw_tile"}), None, deck[top], row, top + 1))
    return takes


def _fittest(
    lines: list[Line], takes: list[list[Take]], cells: list[list[int]], values: Floats, width: int
) -> dict[int, Line]:
    """The best new lines, by their index in `values`, which is [line, take, cell]."""
    kept: dict[int, Line] = {}
    boards: Counter[tuple[int, ...]] = Counter()
    # Equal values are nearly always one position, turned or reached in another order.
    _, distinct = np.unique(-values.round(4), return_index=True)
    for index in distinct.tolist():
        parent, choice, place = map(int, np.unravel_index(index, values.shape))
        line, take, cell = lines[parent], takes[parent][choice], cells[parent][place]
        board = put(line.board, cell, take.tile)
        boards[board] += 1
        if boards[board] <= ROWS_PER_BOARD:
            actions = (*line.actions, *take.before, placing(take.slot, cell))
            kept[index] = Line(actions, board, take.row, take.top)
        if len(kept) == width:
            break
    return kept
