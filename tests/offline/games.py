"""Offline games in every mode, with every kind of move."""

from random import Random

import pytest

from patternhall.engine.catalogue import MODES
from patternhall.offline import Game, player

DUEL = "pattern-king", "duel"
ENDS_IT = {"give_up", "finish", "restart"}
every_mode = pytest.mark.parametrize("key", MODES, ids=lambda key: key[1])


def new(key, seed):
    """Seeds also vary the seats and the options."""
    seats = MODES[key].facts.seats
    options = {"center": "wild", "turn_seconds": 10} if key == DUEL and seed % 2 else None
    return Game.new(*key, seed, options, seats[seed % min(len(seats), 3)])


def positions(game, seed):
    """Of a game that gets somewhere, with every kind of move now and then."""
    rng, sensible = Random(seed), player("easy", seed)
    while game.result is None:
        yield game
        seat, whim = rng.choice(game.to_act), rng.random()
        update = game.update(seat)
        if whim < 0.004:
            game = game.resign(seat)
        elif whim < 0.008 and update.clock_ms:
            game = game.time_out()
        else:
            legal = game.legal_actions(seat)
            if whim > 0.02:
                legal = [a for a in legal if a.__struct_config__.tag not in ENDS_IT] or legal
            kind = (
                type(rng.choice(legal))
                if whim < 0.2
                else rng.choice(list(dict.fromkeys(map(type, legal))))
            )
            action = rng.choice([action for action in legal if type(action) is kind])
            game = game.apply(seat, sensible(update) if whim > 0.6 else action, rng.randrange(900))
    yield game


def some(key, seeds=4, every=7):
    for seed in range(seeds):
        played = list(positions(new(key, seed), seed))
        yield from played[seed::every]
        yield played[-1]


def last(games):
    *_, game = games
    return game
