"""Find Hidden Patterns: spot a 2×2 target, in any rotation, on a board of arrows.

>>> turns(["NE", "SW"])
[('NE', 'SW'), ('WE', 'NS'), ('EN', 'WS'), ('NS', 'WE')]
>>> board = ["NENNNNNNNN", "SWNNNNNNNN", "NNNNNNWENN", "NNNNNNNSNN", *["NNNNNNNNNN"] * 4]
>>> find_matches(board, ["NE", "SW"])
('A1', 'C7')
"""

from patternhall.engine.hidden_patterns.board import find_matches, turns
from patternhall.engine.hidden_patterns.lookahead import LOOKAHEADS
from patternhall.engine.hidden_patterns.run import DAILY, PRACTICE, RACE, RACE_1
from patternhall.engine.hidden_patterns.show import SHOW
from patternhall.engine.mode import AnyMode

__all__ = ["LOOKAHEADS", "MODES", "find_matches", "turns"]

MODES: tuple[AnyMode, ...] = (SHOW, PRACTICE, DAILY, RACE_1, RACE)
