"""What the contract suite must be told about a game: one module each, named after the game.

`WIRE`: per mode, the protocol's types for its view and for its events.
`OPTIONS`: per mode, the room options to play with, if there are any.
`random_action(match, seat, rng)`: a legal action, chosen so that games end.
`change_secrets(game, viewer, rng)`: the deal and moves of another `Game`, which differs from this
unfinished one only in what the viewer must not know.
"""
