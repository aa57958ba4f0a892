"""Every mode of every game, under every version of its rules. A new game adds its modes here.

When a change would make stored moves replay differently, leave the mode as it is and add another,
often a subclass, whose `Facts.rules` is one higher. List both in the game's `MODES`. New games get
the newer one, while stored games, finished or not, keep the one that they began under. A version
that was ever released is never changed or removed.
"""

from patternhall.engine import hidden_patterns, pattern_king
from patternhall.engine.mode import AnyMode

VERSIONS: dict[tuple[str, str, int], AnyMode] = {
    (mode.facts.game, mode.facts.mode, mode.facts.rules): mode
    for modes in (hidden_patterns.MODES, pattern_king.MODES)
    for mode in modes
}
"""By game, mode and version of the rules. A stored game replays under the version that it names."""

MODES: dict[tuple[str, str], AnyMode] = {
    (game, name): VERSIONS[max(key for key in VERSIONS if key[:2] == (game, name))]
    for game, name, _ in VERSIONS
}
"""By game and mode: the newest rules, which new games get."""

LOOKAHEADS = {**hidden_patterns.LOOKAHEADS, **pattern_king.LOOKAHEADS}
"""By mode."""

GAMES = tuple(dict.fromkeys(game for game, _ in MODES))

NAMES = {"hidden-patterns": "Find Hidden Patterns", "pattern-king": "Pattern King"}
"""Each game's name for people."""
