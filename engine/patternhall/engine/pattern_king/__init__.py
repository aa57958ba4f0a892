"""Pattern King: draft goals, then lay tiles on a shared board of hexes to complete them.

Besides `MODES` and `LOOKAHEADS`, the names here are for authors of bots. They take boards, tiles
and a goal's `hexes` as a view gives them.

>>> hexes = [[0, 0, read_symbol("blue triangles")], [1, 0, read_symbol("green dots")]]
>>> board = [0] * 19
>>> board[0] = read_symbol("blue any")
>>> completing_cells(board, hexes, read_symbol("any dots"))
[1, 3, 4]
>>> board[4] = read_symbol("any dots")
>>> find_goal(board, hexes)
(0, 4)
"""

from patternhall.engine.mode import AnyMode
from patternhall.engine.pattern_king.board import CELLS, completing_cells, find_goal, layouts
from patternhall.engine.pattern_king.decks import DECKS
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.engine.pattern_king.high_score import HIGH_SCORE
from patternhall.engine.pattern_king.lookahead import LOOKAHEADS
from patternhall.engine.pattern_king.symbols import fills, read_symbol

__all__ = [
    "CELLS",
    "DECKS",
    "LOOKAHEADS",
    "MODES",
    "completing_cells",
    "fills",
    "find_goal",
    "layouts",
    "read_symbol",
]

MODES: tuple[AnyMode, ...] = (DUEL, HIGH_SCORE)
