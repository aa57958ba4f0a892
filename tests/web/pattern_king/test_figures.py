"""The figures of a finished game are those of what is shown."""

import re

from playwright.sync_api import expect

from tests.web.players import greedy_move, play_duel


def test_a_best_attempt_shows_its_face_down_goals_and_their_total(server, visit, dial):
    wire, eve = dial(server), visit(server)
    for _ in range(20):
        room = wire.create("pattern-king", "high-score")
        for _ in range(12):
            update = wire.act(room, "draw_goal")
        while update["view"]["phase"] == "place":
            update = wire.act(room, **greedy_move(update["view"]))
        if best := update["view"]["best"]:
            break
        wire.act(room, "finish")
    total = sum(goal["points"] for goal in update["view"]["goals"][0])
    eve.go(f"watch/{room}").sees(f"Score{best}Best", ".stats")
    wire.act(room, "restart")
    wire.act(room, "finish")
    eve.sees(f"Score{best} of {total}Best", ".stats")
    expect(eve.find(".placed")).to_have_count(19)
    expect(eve.find(".goal.back")).to_have_count(0)


def test_a_review_tells_and_lights_the_points_that_a_move_gave_away(server, visit, dial):
    wires = [dial(server), dial(server)]
    for _ in range(40):
        room = play_duel(wires)["room"]
        steps = wires[0].ok("replay", room=room)["steps"]
        moves = [step["events"] for step in steps if step["view"]["last"]]
        if gifts := [events for events in moves if given(events)]:
            break
    ann = visit(server).go(f"review/{room}")
    expect(ann.find(".review .moves button")).to_have_count(18)
    number = moves.index(gifts[0])
    ann.page.evaluate("witnessed.clear()")
    ann.find(f".review .side-{gifts[0][0]['seat']} button").nth(number // 2).click()
    ann.sees(re.compile(rf"gave away {given(gifts[0])}\b"), ".status h2")
    cells = {cell for event in gifts[0] for cell in event.get("cells", ())}
    ann.saw(f"^lit {','.join(map(str, sorted(cells)))}$")


def given(events):
    placed, *rest = events
    return sum(it["points"] for it in rest if "points" in it and it["seat"] != placed["seat"])
