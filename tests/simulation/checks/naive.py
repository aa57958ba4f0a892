"""Both games' matching, written again the slow and plain way. It shares nothing with the engine."""

from functools import lru_cache

_TURNED = dict(zip("NESW", "ESWN", strict=True))
_CELLS = [(q, r) for r in range(-2, 3) for q in range(-2, 3) if abs(q + r) <= 2]


def matches_of(board, target):
    return _matches("".join(board), "".join(target))


@lru_cache(256)
def _matches(board, block):
    turns = []
    for _ in range(4):
        top_left, top_right, low_left, low_right = (_TURNED[arrow] for arrow in block)
        block = low_left + top_left + low_right + top_right
        turns.append(block)
    return [
        f"{'ABCDEFG'[at // 10]}{at % 10 + 1}"
        for at in range(70)
        if at % 10 < 9 and board[at : at + 2] + board[at + 10 : at + 12] in turns
    ]


def is_complete(board, goal):
    symbols = [symbol for _, _, symbol in goal["hexes"]]
    return any(
        all(board[cell] & symbol for cell, symbol in zip(cells, symbols, strict=True))
        for cells in _placings(tuple((q, r) for q, r, _ in goal["hexes"]))
        if board[cells[0]] & symbols[0]
    )


@lru_cache(256)
def _placings(shape):
    placings = set()
    for _ in range(2):
        shape = [(r, q) for q, r in shape]
        for _ in range(6):
            shape = [(-r, q + r) for q, r in shape]
            for to_q, to_r in _CELLS:
                moved = [(q - shape[0][0] + to_q, r - shape[0][1] + to_r) for q, r in shape]
                if all(cell in _CELLS for cell in moved):
                    placings.add(tuple(map(_CELLS.index, moved)))
    return sorted(placings)
