"""The status line of Pattern King says what happened."""

import re

from tests.web.players import greedy_move, play_high_score
from tests.web.relay import Relay
from tests.web.visitor import PHONE


def until_one_tile_completes_several_goals(wire):
    for _ in range(40):
        room, played = play_high_score(wire, 19)
        for count, (_, update) in enumerate(played, 1):
            points = [event["points"] for event in update["events"] if "points" in event]
            if len(points) > 1:
                return room, [move for move, _ in played[:count]], points
    raise AssertionError("no tile completed two goals")


def test_time_outs_and_several_goals_at_once_are_told_in_the_status(server, visit, dial):
    mine, bob = dial(server), dial(server, name="Bob")
    room, moves, points = until_one_tile_completes_several_goals(mine)
    ann = visit(server, **PHONE).signed_in_as(mine).go(f"room/{room}")
    ann.sees("Score")
    for move in [{"type": "restart"}, *moves]:
        mine.act(room, **move)
    ann.sees(f"You scored {len(points)} goals: +{sum(points)}", ".status")

    room = mine.create("pattern-king", "duel", options={"turn_seconds": 10})
    ann.go(f"room/{room}").sees("Waiting for an opponent")
    ann.page.evaluate("witnessed.clear()")
    bob.ok("join", room=room)
    update = bob.until(room, lambda update: update["view"])
    while not update["result"]:
        view, seq = update["view"], update["seq"]
        if view["turn"] == 1 or view["phase"] == "draft":
            wire = (mine, bob)[view["turn"]]
            prompt = wire.until(room, lambda update, seq=seq: update["seq"] >= seq)["prompt"]
            # On a busy machine the turn may have run out, which does no harm.
            wire.ask(
                "act", room=room, prompt=(prompt or {}).get("number", 1), action=greedy_move(view)
            )
        update = bob.until(room, lambda update, seq=seq: update["seq"] > seq)
    ann.saw(r"^You ran out of time, so a tile went on [A-E]\d")
    ann.saw("^One more time-out loses the game")
    ann.sees("You ran out of time", ".result")
    assert not [text for text in ann.witnessed() if text.startswith("You played")]
    ann.go("me").sees(re.compile("You lost ?against .?Bob"), "[aria-label=History]")


def test_after_a_break_the_status_tells_the_latest_move(slow_server, visit, dial):
    wires = dial(slow_server), dial(slow_server)
    room = wires[0].create("pattern-king", "duel", options={"turn_seconds": 600})
    wires[1].ok("join", room=room)
    turn = wires[0].until(room, lambda update: update["view"])["view"]["turn"]
    mine, bob = wires[turn], wires[1 - turn]
    ann = visit(slow_server).signed_in_as(mine)
    relay = Relay(ann)
    ann.go(f"room/{room}").pick(1)
    ann.sees("You took a goal", ".status")
    relay.replies_pass = False
    bob.act(room, "draw_goal")
    relay.reconnect()
    ann.sees("drew a goal face down", ".status")
    bob.ok("resign", room=room)
