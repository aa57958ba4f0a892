"""Lists how the simulator plays each game. A new game adds its file, and its module here.

Each module has:

- `NAME`, and `MUST_BE_SEEN`: what the fixed seeds must reach besides an end of each mode.
- `options(rng, mode)` for `create`, and `aid(rng, view)`: a request for help, or None.
- `choose(rng, view, actions)`: a cheap strategy for players and workers, to reach every rule.
- `illegal(rng)`: a well-formed action that no position allows. `MALFORMED` is not well formed.
- `LINE`, if it has `par`: the actions that a worker gives as its solution.

The checks take the rest, such as the game's oracle, from its kit in `patternhall.tools.games`.
"""

from tests.simulation.games import hidden_patterns, pattern_king

GAMES = {game.NAME: game for game in (hidden_patterns, pattern_king)}
