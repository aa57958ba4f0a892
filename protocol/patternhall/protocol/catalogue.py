"""Every game's wire types. A new game has a module of its own, and adds itself here."""

from patternhall.protocol import hidden_patterns, pattern_king

Action = hidden_patterns.HiddenPatternsAction | pattern_king.PatternKingAction
"""What `act` can carry, in any game. Whether an action is open to a seat is for the rules."""

FAMILIES = (*hidden_patterns.FAMILIES, *pattern_king.FAMILIES)
