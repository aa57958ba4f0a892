"""Every game's kit, by the game's name. A new game adds its line."""

from patternhall.tools.games import hidden_patterns, pattern_king

KITS = {
    "hidden-patterns": hidden_patterns.KIT,
    "pattern-king": pattern_king.KIT,
}
