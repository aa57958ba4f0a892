"""`patternhall soak`: AI against AI over real sockets, refereed from outside.

`run` keeps games going on a `stage`, while `chaos` harms it. Each `game` follows its `plans` entry
with `viewer`s that write every frame into a `transcript`. The `referee` holds those against the
game's record, `findings` adds up the verdicts, and `report` tells them.
"""
