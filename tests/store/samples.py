"""Players and rooms to store."""

from random import Random

from patternhall.protocol.requests import Create
from patternhall.protocol.values import Player
from patternhall.server.rooms.draft import draft
from patternhall.server.rooms.founding import found, order_from, quick_match_order
from patternhall.server.store import players

NOW_MS = 1_900_000_000_000
TODAY = "2030-03-17"
ANN, BOB = Player("a1", "Ann", False), Player("B2", "Bob", False)
_rng = Random(0)


def add_players(store, *them):
    for player in them or (ANN, BOB):
        store.write(players.add, player, f"token of {player.id}", NOW_MS)


def dealt(player=ANN, game="pattern-king", mode="high-score", wall_ms=NOW_MS):
    return found(order_from(Create(game, mode), player), _rng, "secret", wall_ms)


def quick_match():
    return found(quick_match_order("pattern-king", [ANN, BOB]), _rng, "secret", NOW_MS)


def stored(store, founding):
    store.write(founding.store)
    return founding.table


def drawing(table):
    move = {"type": "act", "at_ms": 0, "seat": 0, "action": {"type": "draw_goal"}}
    return draft(table, [move], NOW_MS, None)


def resigning(table, seat=0, wall_ms=NOW_MS):
    move = {"type": "forfeit", "at_ms": 0, "seats": [seat], "reason": "resigned"}
    return draft(table, [move], wall_ms, None)


def change(drafted):
    return drafted.rows, drafted.work
