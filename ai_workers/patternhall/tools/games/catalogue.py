"""Every game's kit, by the game's name. A new game adds its line."""

from patternhall.tools.games.hidden_patterns import kit as hidden_patterns
from patternhall.tools.games.pattern_king import kit as pattern_king

KITS = {
    "hidden-patterns": hidden_patterns.KIT,
    "pattern-king": pattern_king.KIT,
}
