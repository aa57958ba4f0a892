"""Every mode of every game. A new game adds its modes here."""

from patternhall.engine import hidden_patterns, pattern_king
from patternhall.engine.mode import AnyMode

MODES: dict[tuple[str, str], AnyMode] = {
    (mode.facts.game, mode.facts.mode): mode
    for modes in (hidden_patterns.MODES, pattern_king.MODES)
    for mode in modes
}
GAMES = tuple(dict.fromkeys(game for game, _ in MODES))
