"""`patternhall soak`: AI against AI over real sockets, checked from outside.

`run` keeps games going on one of the `targets`, while `chaos` injects faults. In each `game`, made
from its `plans` entry, every `participant` writes its frames into a `transcript`. The `checks`
compare those with the game's record, `findings` adds up the violations, and `report` prints them.
"""
