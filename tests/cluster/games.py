"""Short ways to get a game going, for any kind of test client."""


def duel(one, other, **fields):
    """A Pattern King room of `one`'s making, and its players with the one on turn first."""
    room = one.create("pattern-king", "duel", **fields)
    other.ok("join", room=room)
    for player in (one, other):
        player.until(room, lambda update: update["status"] == "playing")
    return (room, one, other) if one.updates[room]["prompt"] else (room, other, one)


def move(update):
    """The fields of a legal `act`."""
    open_to_me, view = update["prompt"]["actions"], update["view"]
    if "draw_goal" in open_to_me:
        action = {"type": "draw_goal"}
    elif "finish" in open_to_me and "place" not in open_to_me:
        action = {"type": "finish"}
    else:
        action = {"type": "place", "slot": 0, "cell": view["board"].index(0)}
    return {"room": update["room"], "prompt": update["prompt"]["number"], "action": action}


def play(player, room):
    """One move, if the game is not over."""
    update = player.prompted(room)
    if not update["result"]:
        player.ok("act", **move(update))
        player.until(room, lambda newer: newer["prompt"] != update["prompt"])


def finish(room, *players):
    while not players[-1].until(room)["result"]:
        for player in players:
            play(player, room)
    return players[0].until(room, lambda update: update["result"])["result"]


def seqs(player, room):
    return [m["seq"] for m in player.heard if m["type"] == "update" and m["room"] == room]
