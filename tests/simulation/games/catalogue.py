"""What the simulator knows of each game. A new game adds its file, and its module here.

Each module has:

- `NAME`, and `MUST_BE_SEEN`: what the fixed seeds must reach besides an end of each mode.
- `options(rng, mode)` for `create`, and `aid(rng, view)`: a request for help, or None.
- `choose(rng, view, actions)`: a cheap strategy for players and workers, to reach every rule.
- `illegal(rng)`: a well-formed action that no position allows. `MALFORMED` is not well formed.
- `LINE`, if it has `par`: the actions that a worker gives as its solution.
- `stopwatch(view)`: the field that runs on between moves and through outages, or None.
- `Secrets(created)`, with `appended(append)` and `leak(update, frame)`: what the frame gives away.
- `Score(append)`, from the game's start, with `count(append)` for each move, and at the end
  `scores` and `winners(append)`. It uses none of the engine's scoring or matching.
"""

from tests.simulation.games import hidden_patterns, pattern_king

GAMES = {game.NAME: game for game in (hidden_patterns, pattern_king)}
