"""Pattern matching written the slow and plain way, as a second opinion for the soak and the tests.

It shares no code with the engine, and must stay so.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

Hexes = Sequence[Sequence[int]]
"""A goal: q, r and the symbol of each of its hexes."""

_QUARTER_TURN = dict(zip("NESW", "ESWN", strict=True))
_CLOCKWISE = ((0, 0), (0, 1), (1, 1), (1, 0))
_CELLS = [(q, r) for r, q in product(range(-2, 3), repeat=2) if abs(q + r) <= 2]


def arrow_matches(board: Sequence[str], target: Sequence[str]) -> tuple[str, ...]:
    """The top-left square of each block that is the target at some turn, in reading order."""
    return _arrow_matches(tuple(board), tuple(target))


@lru_cache(256)
def _arrow_matches(board: tuple[str, ...], target: tuple[str, ...]) -> tuple[str, ...]:
    # A quarter turn turns each arrow, and moves it one place clockwise.
    turns = [[target[r][c] for r, c in _CLOCKWISE]]
    for _ in range(3):
        turns.append([_QUARTER_TURN[turns[-1][place - 1]] for place in range(4)])
    return tuple(
        f"{'ABCDEFG'[row]}{column + 1}"
        for row, column in product(range(7), range(9))
        if [board[row + r][column + c] for r, c in _CLOCKWISE] in turns
    )


def goal_matches(
    board: Sequence[int], hexes: Hexes, chosen: tuple[int, ...] = ()
) -> Iterator[tuple[int, ...]]:
    """Every way to give each hex a cell whose tile fills it, starting with the cells `chosen`.

    It knows nothing of turning: cells form the goal when all their distances are the goal's.
    """
    if len(chosen) == len(hexes):
        yield chosen
        return
    wanted = hexes[len(chosen)]
    for cell, tile in enumerate(board):
        if tile & wanted[2] and all(
            _squared_distance(_CELLS[cell], _CELLS[other]) == _squared_distance(wanted, hexes[i])
            for i, other in enumerate(chosen)
        ):
            yield from goal_matches(board, hexes, (*chosen, cell))


def is_complete(board: Sequence[int], hexes: Hexes) -> bool:
    return any(goal_matches(board, hexes))


def _squared_distance(a: Sequence[int], b: Sequence[int]) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return q * q + q * r + r * r
