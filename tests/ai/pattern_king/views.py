"""Views to think about: from real games, or set up by hand."""

from random import Random

import msgspec

from patternhall.ai.pattern_king import choose
from patternhall.engine.pattern_king import DECKS, read_symbol
from patternhall.protocol.jobs import Turn
from tests.engine.pattern_king.games import Game, duel

TILE_ACTIONS = ("place", "draw_tile", "burn")
JUNK = "red triangles"
"""A tile that none of the two-hex goals can use."""


def turn_of(game, level, clock_ms=None):
    """The job for the seat on turn, as a worker would get it."""
    seat = game.turn
    view = msgspec.msgpack.decode(msgspec.msgpack.encode(game.view(seat)))
    facts = game.mode.facts
    return Turn(facts.game, facts.mode, level, seat, view, game.match.prompt(seat), clock_ms)


def play(game, action):
    game.act(action["type"], **{key: value for key, value in action.items() if key != "type"})


def played_until(mode, seed, empty):
    """A game at the start of the turn with this many empty cells."""
    game = Game(mode, mode.deal(Random(seed), {}))
    while game.view()["phase"] == "draft" or game.view()["board"].count(0) > empty:
        play(game, choose(turn_of(game, "baseline"), seed + len(game.moves), None).action)
    return game


def arranged(tiles, empty, row, mine=(), theirs=(), **fields):
    """Seat 0's view of a duel with these goals, by id. Cells not named hold junk."""

    def goals(ids):
        return [{**DECKS.goals[number], "cells": None} for number in ids]

    return {
        **duel().draft("pick_goal", slot=0).view(),
        "board": [0 if cell in empty else read_symbol(tiles.get(cell, JUNK)) for cell in range(19)],
        "tile_row": [read_symbol(tile) for tile in [*row, *[JUNK] * 6][:6]],
        "goals": [goals(mine), goals(theirs)],
        "goal_row": [],
        **fields,
    }


def hard_plays(view, actions=TILE_ACTIONS):
    return choose(Turn("pattern-king", "duel", "hard", 0, view, actions, None), 1, None).action
