"""Ways to get a game going, and to its end."""

import json

from twisted.internet.defer import Deferred

from patternhall.engine.hidden_patterns import find_matches

KING = "pattern-king"


def seated_pair(stage, game="hidden-patterns", mode="show", **fields):
    first, second = stage.player(name="First"), stage.player(name="Second")
    room = first.create(game, mode, **fields)
    second.ok("join", room=room)
    second.until(room)
    return room, first, second


def finished_race(stage):
    """A race of three, which all have given up."""
    racers = [stage.player() for _ in range(3)]
    room = racers[0].create(mode="race", seats=["me", "open", "open"])
    for racer in racers[1:]:
        racer.ok("join", room=room)
    for racer in racers:
        racer.ok("resign", room=room)
    return room, *racers


def on_turn(room, *players):
    """The players once the countdown is over, with the prompted one first."""
    players[0].until(room, lambda update: update["view"]["phase"] != "countdown")
    return sorted(players, key=lambda player: player.updates[room]["prompt"] is None)


def quick_pair(stage, game=KING, **hello):
    pair = stage.player(**hello), stage.player(**hello)
    return queue_both(stage, *pair, game), *pair


def queue_both(stage, first, second, game=KING):
    for player in (first, second):
        player.ok("queue", game=game)
    stage.clock.advance(30)
    return list(first.updates)[-1]


def hidden(view):
    found = {find if isinstance(find, str) else find["square"] for find in view["found"]}
    return [square for square in find_matches(view["board"], view["target"]) if square not in found]


def run_board(stage, player, room, seconds_a_move=0.0):
    for _ in range(3):
        for square in hidden(player.prompted(room)["view"]):
            stage.clock.advance(seconds_a_move)
            player.act(room, "answer", square=square)
        player.act(room, "end")
    return player.updates[room]


def king_move(player, room):
    update = player.prompted(room)
    if update["view"]["phase"] == "draft":
        return player.act(room, "pick_goal", slot=0)
    return player.act(room, "place", slot=0, cell=update["view"]["board"].index(0))


def win_rated(room, winner, loser):
    """The shortest duel that counts: a move each, and a resignation."""
    for player in on_turn(room, winner, loser):
        king_move(player, room)
    loser.ok("resign", room=room)


def play_king(player, room):
    """Until the game is over or the solo board is full."""
    while player.prompted(room)["view"]["phase"] in ("draft", "place"):
        king_move(player, room)
    return player.updates[room]


def come_back(stage, player, *rooms):
    again = stage.player(token=player.token)
    for room in rooms:
        again.ok("join", room=room)
    return again


def result(player, room):
    return player.until(room, lambda update: update["result"])["result"]


def admin(stage, type, **fields):
    """The rows of an admin command. Raises its Refusal."""
    outcome, command = [], json.dumps({"type": type, **fields}).encode()
    Deferred.fromCoroutine(stage.app.admin.run(command)).addBoth(outcome.append)
    while not outcome:
        assert stage.clock.step(stage.clock.now() + 60)
    return outcome[0] if isinstance(outcome[0], list) else outcome[0].raiseException()
