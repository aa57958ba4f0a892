"""How near each goal is in each position of a batch, by bitboards.

A set of cells is 25 bits of a 5×5 grid, on which moving a layout is a shift. A goal lies in one of
12 orientations, so 12 words hold all of its layouts: each is the bit of its first cell.

To one goal most moves look alike. It sees only the cell, which of its hexes the tile fills, and
which of the tiles that it could use have left the row. Each such *case* is worked out once.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from patternhall.ai.pattern_king.positions import SLOT_BITS, Batch, Bits, Integers
from patternhall.engine.pattern_king import CELLS, layouts
from patternhall.engine.pattern_king.board import Shape
from patternhall.engine.pattern_king.decks import Card
from patternhall.engine.pattern_king.table import ROW

ORIENTATIONS = 12
FARTHEST = 3
"""Layouts that lack more tiles than this are not told apart."""

_PLACES = [5 * (r + 2) + q + 2 for q, r in CELLS]
_CELL_BITS: Bits = np.array([*(1 << place for place in _PLACES), 0], np.uint32)
"""With none for `NOWHERE`."""


class Cases(NamedTuple):
    lookup: Integers
    """[goal, ...]: the case of each goal in each position of the batch."""
    goals: Integers
    """[case], in ascending order."""
    empty: Bits
    filled: Bits
    """[hex, case]: the cells whose tile fills that hex."""
    slots: Integers
    """[hex, case]: the slots of the row whose tile fills that hex."""


class Coverage(NamedTuple):
    """Sets of layouts, as [orientation, case], and of cells, as [hex, case]."""

    lacking: Bits
    """At index k, the layouts that lack exactly k tiles and are not blocked."""
    unblocked: Bits
    unsupplied: Bits
    """The layouts that lack a tile which is not in the row."""
    last_cells: Bits
    """Where a tile for that hex would complete the goal."""
    next_cells: Bits
    """Where a tile for that hex would leave the goal one tile short."""


class Shapes:
    """Some goals, largest first, so that those which have a given hex come before the others."""

    def __init__(self, cards: Sequence[Card]) -> None:
        sizes = [len(card["hexes"]) for card in cards]
        assert sizes == sorted(sizes, reverse=True)
        most = max(sizes, default=1)
        self._having = [sum(size > index for size in sizes) for index in range(most)]
        self.symbols: Bits = np.zeros((most, len(cards)), np.uint32)
        self._shifts: Bits = np.zeros((most, ORIENTATIONS, len(cards)), np.uint32)
        self._starts: Bits = np.zeros((ORIENTATIONS, len(cards)), np.uint32)
        for goal, (card, size) in enumerate(zip(cards, sizes, strict=True)):
            shifts, starts = _orientations(tuple([(q, r) for q, r, _ in card["hexes"]]))
            self.symbols[:size, goal] = [symbol for _, _, symbol in card["hexes"]]
            self._shifts[:size, :, goal] = shifts
            self._starts[:, goal] = starts

    def cases(self, batch: Batch) -> Cases:
        hexes, count = self.symbols.shape
        symbols, board = self.symbols[..., None], batch.before.board
        filled = (symbols & board != 0) @ _CELL_BITS[:-1]
        slots = ((symbols & batch.before.row != 0) @ SLOT_BITS).astype(np.uint8)
        hex_bits = 1 << np.arange(hexes)[:, None]

        by_goal = (count, *[1] * batch.tiles.ndim)
        fills = ((symbols & batch.tiles.ravel() != 0) * hex_bits[..., None]).sum(axis=0)
        missed = batch.gone & np.bitwise_or.reduce(slots).reshape(by_goal)
        sizes = (count or 1, 1 << hexes, 1 << ROW, len(_CELL_BITS))
        keys = np.arange(count).reshape(by_goal) << hexes | fills.reshape(count, *batch.tiles.shape)
        distinct, lookup = np.unique(
            (keys << ROW | missed) * len(_CELL_BITS) + batch.cells, return_inverse=True
        )
        goals, fills, missed, cells = np.unravel_index(distinct, sizes)

        placed = _CELL_BITS[cells]
        return Cases(
            lookup,
            goals,
            (board == 0) @ _CELL_BITS[:-1] ^ placed,
            filled.take(goals, axis=1) | (fills & hex_bits != 0) * placed,
            slots.take(goals, axis=1) & ~missed.astype(np.uint8),
        )

    def coverage(self, cases: Cases) -> Coverage:
        copies = np.bincount(cases.goals, minlength=self.symbols.shape[1])
        unblocked = self._starts.repeat(copies, axis=1)
        lacking = np.zeros((FARTHEST + 1, *unblocked.shape), np.uint32)
        lacking[0] = unblocked
        unsupplied = np.zeros_like(unblocked)
        gaps = []
        for index, goals in enumerate(self._having):
            shifts = self._shifts[index, :, :goals].repeat(copies[:goals], axis=1)
            end = shifts.shape[1]
            filled, gap = cases.filled[index, :end] >> shifts, cases.empty[:end] >> shifts
            so_far = lacking[: index + 2, :, :end]
            one_more = so_far[:-1] & gap
            so_far[: index + 1] &= filled
            so_far[1:] |= one_more
            unblocked[:, :end] &= filled | gap
            unsupplied[:, :end] |= gap * (cases.slots[index, :end] == 0).astype(np.uint32)
            gaps.append((gap, shifts, end))
        cells = np.zeros((2, *cases.filled.shape), np.uint32)
        for index, (gap, shifts, end) in enumerate(gaps):
            wanted = (lacking[1:3, :, :end] & gap) << shifts
            cells[:, index, :end] = np.bitwise_or.reduce(wanted, axis=1)
        return Coverage(lacking, unblocked, unsupplied, cells[0], cells[1])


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
