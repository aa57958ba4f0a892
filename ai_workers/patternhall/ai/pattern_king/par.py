"""Par for a High Score deal: a beam search that knows the order of the tiles."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from patternhall.ai.pattern_king.deadline import Deadline
from patternhall.ai.pattern_king.heuristic import rate_tiles
from patternhall.ai.pattern_king.information_set import empty_cells
from patternhall.ai.pattern_king.positions import Floats
from patternhall.engine.pattern_king import CELLS, find_goal
from patternhall.engine.pattern_king.decks import MIN_TILES
from patternhall.engine.pattern_king.high_score import Puzzle
from patternhall.engine.pattern_king.table import ROW, Action, placing, put
from patternhall.protocol.jobs import Solution

WIDTHS = (1, 4, 12, 32)
"""Most deals fall to a narrow beam, and the first always gets to finish."""
ROWS_PER_BOARD = 2
"""More would crowd the beam with lines that differ only in a burn."""
KEEPING = 0.1
"""How much of a tile's worth counts while it is left in the row."""
BURNING = 0.3
"""What a burn is worth, in points, for bringing one more tile within reach."""


class Variation(NamedTuple):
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
    """Search for the best line of a deal.

    Only a line that completes every goal is proven to be the best.
    """
    goals, tiles = puzzle["goals"], puzzle["tiles"]
    start = Variation((), (0,) * len(CELLS), tuple(tiles[:ROW]), ROW)
    most = sum(card["points"] for card in goals)
    best_score, best_line = -1, start
    for width in WIDTHS:
        line = _beam(puzzle, start, width, deadline if width > 1 else Deadline(None))
        if line is None:
            break
        score = sum(card["points"] for card in goals if find_goal(line.board, card["hexes"]))
        if score > best_score:
            best_score, best_line = score, line
        if score == most:
            break
    return Solution(best_score, best_score == most, [dict(a) for a in best_line.actions])


def _beam(puzzle: Puzzle, start: Variation, width: int, deadline: Deadline) -> Variation | None:
    lines = [start]
    for _ in CELLS:
        takes, values = [_takes(line, puzzle["tiles"]) for line in lines], []
        for line, choices in zip(lines, takes, strict=True):
            if deadline.passed():
                return None
            values.append(_values(puzzle, line, choices))
        lines = _fittest(lines, takes, np.array(values), width)
    return lines[0]


def _values(puzzle: Puzzle, line: Variation, takes: list[Take]) -> Floats:
    """Value each placement that could continue the line, as [take, empty cell]."""
    deck = puzzle["tiles"]
    tiles = list({*line.row, *deck[line.top : line.top + 2]})
    goals = [(card["hexes"], card["points"]) for card in puzzle["goals"]]
    ratings = rate_tiles(line.board, tiles, goals, [*line.row, *deck[line.top : MIN_TILES]])
    best = ratings.max(axis=1)
    worth = dict(zip(tiles, (best - best.min()).tolist(), strict=True))
    # On the last turn there is no later one to provide for.
    later = line.board.count(0) > 1
    extras = [
        later * (KEEPING * sum(map(worth.__getitem__, row)) + BURNING * (top - line.top))
        for *_, row, top in takes
    ]
    values: Floats = ratings[[tiles.index(take.tile) for take in takes]] + np.c_[extras]
    return values


def _takes(line: Variation, deck: list[int]) -> list[Take]:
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
    lines: list[Variation], takes: list[list[Take]], values: Floats, width: int
) -> list[Variation]:
    """The best new lines, best first. `values` is [line, take, empty cell]."""
    kept: list[Variation] = []
    boards: Counter[tuple[int, ...]] = Counter()
    # Equal values are nearly always one position, turned or reached in another order.
    _, distinct = np.unique(-values.round(4), return_index=True)
    for index in distinct.tolist():
        parent, choice, place = map(int, np.unravel_index(index, values.shape))
        line, take = lines[parent], takes[parent][choice]
        cell = empty_cells(line.board)[place]
        board = put(line.board, cell, take.tile)
        boards[board] += 1
        if boards[board] <= ROWS_PER_BOARD:
            actions = (*line.actions, *take.before, placing(take.slot, cell))
            kept.append(Variation(actions, board, take.row, take.top))
        if len(kept) == width:
            break
    return kept
