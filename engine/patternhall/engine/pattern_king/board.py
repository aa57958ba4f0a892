"""The board, and the matcher that finds a goal on it (K3, K7).

A board is 19 symbols, with 0 for an empty cell. A *layout* is one way to lay a goal on the board:
a cell for each of its hexes, in order.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

Board = Sequence[int]
Hexes = Sequence[Sequence[int]]
"""A goal's [q, r, symbol] triples."""
Layout = tuple[int, ...]
Shape = tuple[tuple[int, int], ...]

CELLS = tuple((q, r) for r in range(-2, 3) for q in range(-2, 3) if abs(q + r) <= 2)
"""The axial coordinates of each cell, in reading order."""
CENTRE = CELLS.index((0, 0))
_CELL_AT = {position: cell for cell, position in enumerate(CELLS)}


def layouts(hexes: Hexes) -> tuple[Layout, ...]:
    """Every way to lay a goal on the board, turned or mirrored."""
    return _layouts(_shape(hexes))


def find_goal(board: Board, hexes: Hexes) -> Layout | None:
    """The cells of one place where the goal is complete, or None."""
    for layout in layouts(hexes):
        if _complete(board, hexes, layout):
            return layout
    return None


def completing_cells(board: Board, hexes: Hexes, tile: int) -> list[int]:
    """The empty cells on which this tile would be the last one that some layout needs."""
    return [
        cell
        for cell, there in enumerate(board)
        if not there and find_through((*board[:cell], tile, *board[cell + 1 :]), hexes, cell)
    ]


def find_through(board: Board, hexes: Hexes, cell: int) -> Layout | None:
    """Like `find_goal`, but only among layouts that use one cell: all that a placement changes."""
    tile = board[cell]
    for index, wanted in enumerate(hexes):
        if tile & wanted[2]:
            for layout in _layouts_by_cell(_shape(hexes))[index][cell]:
                if _complete(board, hexes, layout):
                    return layout
    return None


def _complete(board: Board, hexes: Hexes, layout: Layout) -> bool:
    # A plain loop, because every placement of every game comes through here.
    for index, cell in enumerate(layout):  # noqa: SIM110
        if not board[cell] & hexes[index][2]:
            return False
    return True


def _shape(hexes: Hexes) -> Shape:
    return tuple([(q, r) for q, r, _ in hexes])


def _orientations(shape: Shape) -> Iterator[Shape]:
    for _ in range(6):
        shape = tuple((-r, q + r) for q, r in shape)
        yield shape
        yield tuple((r, q) for q, r in shape)


@lru_cache(maxsize=256)
def _layouts(shape: Shape) -> tuple[Layout, ...]:
    found = set()
    for turned in _orientations(shape):
        first_q, first_r = turned[0]
        for to_q, to_r in CELLS:
            moved = [(q - first_q + to_q, r - first_r + to_r) for q, r in turned]
            if all(position in _CELL_AT for position in moved):
                found.add(tuple(_CELL_AT[position] for position in moved))
    return tuple(sorted(found))


@lru_cache(maxsize=256)
def _layouts_by_cell(shape: Shape) -> list[list[list[Layout]]]:
    """For each hex and cell, the layouts that put that hex on that cell."""
    table: list[list[list[Layout]]] = [[[] for _ in CELLS] for _ in shape]
    for layout in _layouts(shape):
        for index, cell in enumerate(layout):
            table[index][cell].append(layout)
    return table
