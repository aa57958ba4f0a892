"""A goal's chance by a fixed formula over its layouts, with no regard for the row or an opponent.

`baseline` is built on it, so a change here makes old figures incomparable.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from patternhall.ai.pattern_king.information_set import empty_cells
from patternhall.engine.pattern_king import layouts
from patternhall.engine.pattern_king.board import Board, Hexes

LOOKS = 2.0
"""An empty hex is filled if one of this many tiles to come fits it."""


def rate_tiles(
    board: Board, tiles: Sequence[int], goals: Iterable[tuple[Hexes, int]], to_come: Iterable[int]
) -> NDArray[np.float64]:
    """Rate each [tile, empty cell] by the sum of each goal's chance after it, times its points."""
    cells, supply = empty_cells(board), np.array(list(to_come))
    boards = np.tile(np.array(board)[:, None, None], (1, len(tiles), len(cells)))
    boards[cells, :, range(len(cells))] = tiles
    ratings = np.zeros(boards.shape[1:])
    for hexes, points in goals:
        places = np.array(layouts(hexes))
        chances = np.ones((len(places), *ratings.shape))
        for index, (_, _, symbol) in enumerate(hexes):
            later = 1 - np.mean(supply & symbol == 0) ** LOOKS
            chances *= np.where(boards, boards & symbol != 0, later)[places[:, index]]
        ratings += points * (1 - np.prod(1 - chances, axis=0))
    return ratings
