"""A position, and a batch of the positions that are one move from it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternhall.engine.pattern_king import CELLS
from patternhall.engine.pattern_king.board import Board
from patternhall.engine.pattern_king.table import ROW

Bits = NDArray[np.uint32]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

NOWHERE = len(CELLS)
SLOT_BITS: Integers = 1 << np.arange(ROW)


class Position(NamedTuple):
    board: Bits
    row: Bits
    """The face-up tiles, with 0 for one that is yet to be turned up."""
    my_turn: bool

    @classmethod
    def of(cls, board: Board, row: Board, my_turn: bool) -> "Position":
        return cls(np.array(board, np.uint32), np.array(row, np.uint32), my_turn)

    def empty_cells(self) -> Integers:
        return np.flatnonzero(self.board == 0)

    def after(self, tiles: Bits, cells: Integers, gone: Integers) -> "Batch":
        return Batch(self, tiles, cells, gone, len(self.empty_cells()) - 1, not self.my_turn)

    def alone(self, copies: int = 1) -> "Batch":
        """This very position, as a batch."""
        tiles, cells, gone = np.zeros(1, np.uint32), np.array([NOWHERE]), np.zeros(copies, int)
        return Batch(self, tiles, cells, gone, len(self.empty_cells()), self.my_turn)


class Batch(NamedTuple):
    """Many positions that are one move from the same position.

    `tiles`, `cells` and `gone` have as many axes, and broadcast to the shape of the batch.
    """

    before: Position
    tiles: Bits
    cells: Integers
    gone: Integers
    """The slots of the row that were taken or burned, as a sum of `SLOT_BITS`."""
    left: int
    my_turn: bool

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast(self.tiles, self.cells, self.gone).shape

    def covered(self) -> Flags:
        """Where the row has a tile that is yet to be turned up, as [..., slot]."""
        covered: Flags = (self.gone[..., None] & SLOT_BITS != 0) | (self.before.row == 0)
        return covered

    def pick(self, index: int) -> Position:
        """The position at an index of the flattened batch."""
        moves = np.broadcast_arrays(self.tiles, self.cells, self.gone)
        tile, cell, gone = (part.flat[index] for part in moves)
        board = self.before.board.copy()
        board[cell] = tile
        return Position(board, self.before.row * (gone & SLOT_BITS == 0), self.my_turn)
