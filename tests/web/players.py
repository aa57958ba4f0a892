"""Moves by players who need no browser, to bring a game to where a test begins."""

from patternhall.engine.hidden_patterns import find_matches


def finish_run(wire, room):
    for _ in range(3):
        view = wire.prompted(room)["view"]
        for square in find_matches(view["board"], view["target"]):
            wire.act(room, "answer", square=square)
        wire.act(room, "end")


def greedy_move(view):
    """The cheapest goal, or the most flexible tile on the first empty hex."""
    if view["phase"] == "draft":
        points = [goal["points"] for goal in view["goal_row"]]
        return {"type": "pick_goal", "slot": points.index(min(points))}
    slot = max(range(6), key=lambda slot: view["tile_row"][slot].bit_count())
    return {"type": "place", "slot": slot, "cell": view["board"].index(0)}


def play_high_score(wire, hexes):
    """Returns the room, and each placement with the update that followed."""
    room = wire.create("pattern-king", "high-score")
    played = []
    for _ in range(12 + hexes):
        move = greedy_move(wire.updates[room]["view"])
        played.append((move, wire.act(room, **move)))
    return room, played[12:]


def play_duel(wires, choose=greedy_move):
    room = wires[0].create("pattern-king", "duel")
    wires[1].ok("join", room=room)
    update = wires[0].until(room, lambda update: update["view"])
    while not update["result"]:
        update = wires[update["view"]["turn"]].act(room, **choose(update["view"]))
    return update
