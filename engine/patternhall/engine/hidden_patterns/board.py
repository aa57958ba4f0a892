"""Boards, targets and squares, and the solver that finds a target's matches (H1–H3, H7).

A board is 8 strings of 10 arrows and a target is 2 strings of 2. A *block* is any 2×2 arrows as
one string in reading order.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from patternhall.engine.mode import Illegal

ARROWS = "NESW"
ROWS = "ABCDEFGH"
COLUMNS = 10

SQUARES = {
    f"{row}{column + 1}": (r, column) for r, row in enumerate(ROWS) for column in range(COLUMNS)
}
CORNERS = {
    square: (r, c) for square, (r, c) in SQUARES.items() if r < len(ROWS) - 1 and c < COLUMNS - 1
}
"""The squares that are the top left of a block, with their row and column."""

_SQUARE_AT = {r * (COLUMNS + 1) + c: square for square, (r, c) in CORNERS.items()}
_CLOCKWISE = str.maketrans("NESW", "ESWN")


def turns(target: Sequence[str]) -> list[tuple[str, str]]:
    """The target and its next three quarter turns clockwise."""
    found = [(target[0], target[1])]
    for _ in range(3):
        top, bottom = (row.translate(_CLOCKWISE) for row in found[-1])
        found.append((bottom[0] + top[0], bottom[1] + top[1]))
    return found


def blocks(board: Sequence[str]) -> dict[str, str]:
    """Every block of the board, by its top-left square."""
    return {
        square: board[r][c : c + 2] + board[r + 1][c : c + 2] for square, (r, c) in CORNERS.items()
    }


def find_matches(board: Sequence[str], target: Sequence[str]) -> tuple[str, ...]:
    """The squares at which the target lies, at any turn, in reading order."""
    found = _pattern(target[0], target[1]).finditer("/".join(board))
    return tuple([_SQUARE_AT[match.start()] for match in found])


@lru_cache(maxsize=len(ARROWS) ** 4)
def _pattern(top: str, bottom: str) -> re.Pattern[str]:
    """Finds a target in the rows joined by slashes. Looking ahead lets matches overlap."""
    gap = f".{{{COLUMNS - 1}}}"
    turned = [re.escape(upper) + gap + re.escape(lower) for upper, lower in turns((top, bottom))]
    return re.compile(f"(?={'|'.join(turned)})")


def read_square(text: str) -> str:
    """The square that a player means. Raises Illegal if there is none."""
    square = text if text in SQUARES else "".join(text.split()).upper()
    if square not in SQUARES:
        raise Illegal("that names no square: give a row A–H and a column 1–10, such as C7")
    return square
