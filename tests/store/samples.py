"""Players and rooms to store."""

from random import Random

from patternhall.protocol.requests import Create
from patternhall.protocol.values import Player
from patternhall.server.rooms.create import deal_room, quick_match_spec, spec_from
from patternhall.server.rooms.transaction import prepare
from patternhall.server.store import players

NOW_MS = 1_900_000_000_000
TODAY = "2030-03-17"
ANN, BOB = Player("a1", "Ann", False), Player("B2", "Bob", False)
_rng = Random(0)


def add_players(store, *them):
    for player in them or (ANN, BOB):
        store.write(players.add, player, f"token of {player.id}", NOW_MS)


def dealt(player=ANN, game="pattern-king", mode="high-score", wall_ms=NOW_MS):
    return deal_room(spec_from(Create(game, mode), player), _rng, "secret", wall_ms)


def quick_match():
    return deal_room(quick_match_spec("pattern-king", [ANN, BOB]), _rng, "secret", NOW_MS)


def stored(store, new_room):
    for who in new_room.state.head.players:
        if not store.read(players.find, who.id):
            add_players(store, {ANN.id: ANN, BOB.id: BOB}.get(who.id, Player(who.id, "Cy", False)))
    store.write(new_room.store)
    return new_room.state


def drawing(state):
    move = {"type": "act", "at_ms": 0, "seat": 0, "action": {"type": "draw_goal"}}
    return prepare(state, [move], NOW_MS, None)


def both_drawing(state):
    first, draw = state.match.state.turn, {"type": "draw_goal"}
    moves = [{"type": "act", "at_ms": 0, "seat": s, "action": draw} for s in (first, 1 - first)]
    return prepare(state, moves, NOW_MS, None)


def resigning(state, seat=0, wall_ms=NOW_MS):
    move = {"type": "forfeit", "at_ms": 0, "seats": [seat], "reason": "resigned"}
    return prepare(state, [move], wall_ms, None)


def change(drafted):
    return drafted.rows, drafted.work
