"""Many positions at once, as bitboards, and how near each goal is in each of them.

A set of cells is 25 bits of a 5×5 grid, on which moving a layout is a shift. A goal lies in one of
12 orientations, so 12 words hold all of its layouts: each is the bit of its first cell.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from patternhall.engine.pattern_king import CELLS, layouts
from patternhall.engine.pattern_king.board import Board, Shape
from patternhall.engine.pattern_king.decks import Card

Bits = NDArray[np.uint32]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

ORIENTATIONS = 12
FARTHEST = 3
"""Layouts that lack more tiles than this are not told apart."""

_PLACES = [5 * (r + 2) + q + 2 for q, r in CELLS]
CELL_BITS: Bits = np.array([1 << place for place in _PLACES], np.uint32)


class Positions(NamedTuple):
    """The last axis of each array runs over positions, which all have as many empty cells."""

    filled: Bits
    """[hex, goal, position]: the cells whose tile fills that hex of that goal."""
    empty: Bits
    row: Bits
    """[slot, position]: the face-up tiles, with 0 for one that is yet to be turned up."""
    left: int
    my_turn: bool

    def take(self, chosen: Integers | slice) -> "Positions":
        filled, empty, row = (array[..., chosen] for array in (self.filled, self.empty, self.row))
        return Positions(np.ascontiguousarray(filled), empty, row, self.left, self.my_turn)

    def empty_cells(self) -> Integers:
        """[position, left]"""
        return np.nonzero(self.empty[:, None] & CELL_BITS)[1].reshape(-1, self.left)


class Coverage(NamedTuple):
    """Sets of layouts, as [goal, orientation, position], and of cells, as [hex, goal, position]."""

    lacking: Bits
    """At index k, the layouts that lack exactly k tiles and are not blocked."""
    unblocked: Bits
    unsupplied: Bits
    """The layouts that lack a tile which is not in the row."""
    last_cells: Bits
    """Where a tile for that hex would complete the goal."""
    next_cells: Bits
    """Where a tile for that hex would leave the goal one tile short."""
    in_row: NDArray[np.uint8]
    """[hex, goal, position]: how many face-up tiles fill that hex."""


class Shapes:
    """Some goals, largest first, so that those which have a given hex come before the others."""

    def __init__(self, cards: Sequence[Card]) -> None:
        sizes = [len(card["hexes"]) for card in cards]
        assert sizes == sorted(sizes, reverse=True)
        most = max(sizes, default=1)
        self.having = [sum(size > index for size in sizes) for index in range(most)]
        self.symbols: Bits = np.zeros((most, len(cards), 1), np.uint32)
        self._shifts: Bits = np.zeros((most, len(cards), ORIENTATIONS, 1), np.uint32)
        self._starts: Bits = np.zeros((len(cards), ORIENTATIONS, 1), np.uint32)
        for goal, (card, size) in enumerate(zip(cards, sizes, strict=True)):
            shifts, starts = _orientations(tuple((q, r) for q, r, _ in card["hexes"]))
            self.symbols[:size, goal, 0] = [symbol for _, _, symbol in card["hexes"]]
            self._shifts[:size, goal, :, 0] = shifts
            self._starts[goal, :, 0] = starts

    def position(self, board: Board, row: Board, my_turn: bool) -> Positions:
        tiles = np.array(board, np.uint32)
        filled = (((self.symbols & tiles) != 0) @ CELL_BITS)[..., None]
        empty = np.array([(tiles == 0) @ CELL_BITS], np.uint32)
        return Positions(filled, empty, np.array(row, np.uint32)[:, None], board.count(0), my_turn)

    def place(
        self, before: Positions, tiles: Bits, cells: Integers, rows: Bits, my_turn: bool
    ) -> Positions:
        """Every position with every one of its moves.

        `tiles`, `cells` and each slot of `rows` broadcast to one shape. It is [position, ...],
        though for a single position that axis may be left out.
        """
        shape = np.broadcast_shapes(tiles.shape, cells.shape, rows.shape[1:])
        count = len(before.empty)
        bits = np.broadcast_to(CELL_BITS[cells], shape).reshape(count, -1)
        fits = (self.symbols[..., None] & np.broadcast_to(tiles, shape).reshape(count, -1)) != 0
        return Positions(
            (before.filled[..., None] | fits * bits).reshape(*self.symbols.shape[:2], bits.size),
            (before.empty[:, None] ^ bits).ravel(),
            np.broadcast_to(rows, (len(rows), *shape)).reshape(len(rows), -1),
            before.left - 1,
            my_turn,
        )

    def coverage(self, positions: Positions) -> Coverage:
        shape = (*self._starts.shape[:2], len(positions.empty))
        lacking, unsupplied = np.zeros((FARTHEST + 1, *shape), np.uint32), np.zeros(shape, "u4")
        lacking[0] = self._starts
        unblocked = lacking[0].copy()
        in_row = ((self.symbols[:, :, None] & positions.row) != 0).sum(axis=2, dtype=np.uint8)
        gaps = []
        for index, goals in enumerate(self.having):
            shifts = self._shifts[index, :goals]
            filled = positions.filled[index, :goals, None] >> shifts
            gap = positions.empty >> shifts
            one_more = lacking[:-1, :goals] & gap
            lacking[:, :goals] &= filled
            lacking[1:, :goals] |= one_more
            unblocked[:goals] &= filled | gap
            unsupplied[:goals] |= gap * (in_row[index, :goals, None] == 0).astype(np.uint32)
            gaps.append(gap)
        cells = np.zeros((2, *positions.filled.shape), np.uint32)
        for index, (goals, gap) in enumerate(zip(self.having, gaps, strict=True)):
            wanted = (lacking[1:3, :goals] & gap) << self._shifts[index, :goals]
            cells[:, index, :goals] = np.bitwise_or.reduce(wanted, axis=2)
        return Coverage(lacking, unblocked, unsupplied, cells[0], cells[1], in_row)


@lru_cache(maxsize=256)
def _orientations(shape: Shape) -> tuple[Bits, Bits]:
    """For each orientation: each hex's shift from the first cell, and where that cell can be."""
    starts: dict[tuple[int, ...], int] = defaultdict(int)
    for layout in layouts([(q, r, 0) for q, r in shape]):
        places = [_PLACES[cell] for cell in layout]
        starts[tuple(place - min(places) for place in places)] |= 1 << min(places)
    shifts, firsts = np.zeros((len(shape), ORIENTATIONS), "u4"), np.zeros(ORIENTATIONS, "u4")
    for orientation, (offsets, bits) in enumerate(starts.items()):
        shifts[:, orientation], firsts[orientation] = offsets, bits
    return shifts, firsts
