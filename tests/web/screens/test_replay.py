"""A finished game can be stepped through by anyone, from any seat, and judged."""

import re

from playwright.sync_api import expect

from tests.web.players import finish_run, greedy_move, play_duel
from tests.web.visitor import PHONE

# A select's width, less what the browser would give it to show its longest option whole.
ROOM_TO_SPARE = """select => {
    const given = select.offsetWidth;
    select.style.cssText = "flex: none; width: auto";
    const needed = select.offsetWidth;
    select.style.cssText = "";
    return given - needed;
}"""


def face_down(view):
    if view["phase"] == "draft":
        return {"type": "draw_goal"}
    return {**greedy_move(view), "slot": None} if view["has_drawn"] else {"type": "draw_tile"}


def test_a_stranger_replays_from_either_seat_or_with_everything_shown(server, visit, dial):
    ann, bob = dial(server, name="Ann"), dial(server, name="Bob")
    room = play_duel([ann, bob], face_down)["room"]
    eve = visit(server, **PHONE, permissions=["clipboard-read", "clipboard-write"])
    link = eve.go(f"watch/{room}").shared()
    eve.go().page.get_by_label("Have a code?").fill(f"Look ({link}).")
    eve.button("Join").tap()
    eve.find(".stepper").wait_for()
    assert eve.shared() == link

    seat, everything = (eve.page.get_by_label(name) for name in ("Seen from", "Show everything"))
    eve.page.get_by_role("slider").fill("13")
    eve.sees("Drawn face down")
    expect(eve.find(".goal.back")).to_have_count(0)
    eve.sees_at_once(eve.find(".viewpoint"))
    assert seat.evaluate(ROOM_TO_SPARE) >= 0
    seat.focus()
    eve.page.keyboard.press("ArrowRight")
    eve.sees("14/", ".stepper")
    expect(seat).to_have_value("0")
    eve.page.keyboard.press("ArrowLeft")
    everything.uncheck()
    drawn = []
    for name, hidden in (("Ann", 1), ("Bob", 0)):
        seat.select_option(label=f"{name}’s seat")
        expect(eve.find(f".side-{hidden} .goal.back")).to_have_count(6)
        expect(eve.find(".goal.back")).to_have_count(6)
        eve.sees(name, ".goals.open h2")
        drawn.append(eve.find(".drawn").count())
    assert sorted(drawn) == [0, 1]

    eve.go(f"review/{room}")
    moves = eve.find(".review .moves button")
    expect(moves).to_have_count(18)
    for side in (0, 1):
        eve.find(f".review .side-{side} button").first.tap()
        expect(eve.find(".drawn, .ghost")).to_have_count(2)
        expect(eve.find(".goal.back")).to_have_count(0)
    moves.filter(has_text=re.compile(r" \d+\.\d")).first.tap()
    eve.sees(re.compile(r"played [A-E]\d.*The AI would place.*better off"), ".status")
    eve.sees_at_once(eve.find(".status .inline .tile"))
    eve.sees("AI’s choice", ".legend")

    room = ann.create(mode="race")
    bob.ok("join", room=room)
    finish_run(ann, room)
    matches = bob.act(room, "give_up")["view"]["matches"][0]
    eve.go(f"replay/{room}").button("Next step").tap()
    eve.button("Next step").tap()
    eve.sees("1 found")
    assert sorted(eve.blocks("side-0") + eve.blocks("missed")) == sorted(matches)
    everything.uncheck()
    assert eve.blocks("missed") == []
    seat.select_option(label="Bob’s seat")
    expect(eve.find(".frame.side-0")).to_have_count(0)
    eve.button("Last step").tap()
    eve.sees(re.compile("Ann.? wins"), ".status h2")
    eve.sees("Gave up", ".racers .own")


def test_a_replay_from_your_own_seat_asks_nothing_of_you(server, visit, dial):
    wire = dial(server)
    room = play_duel([wire, dial(server)])["room"]
    ann = visit(server, **PHONE).signed_in_as(wire).go(f"replay/{room}")
    if wire.ok("replay", room=room, seat=0)["steps"][0]["view"]["turn"] != 0:
        ann.button("Next step").tap()
    ann.sees("It was your turn", ".status h2")
    assert not any("Your turn" in text for text in ann.witnessed())


def test_a_restart_of_the_server_has_its_caption(own_server, visit, dial):
    wire = dial(own_server)
    room = wire.create(mode="practice")
    wire.act(room, "end")
    own_server.stop()
    own_server.start()
    wire = dial(own_server, token=wire.token)
    wire.ok("join", room=room)
    wire.act(room, "give_up")
    ann = visit(own_server).go(f"replay/{room}")
    ann.button("Last step").click()
    ann.sees("Gave up", ".status h2")
    ann.button("Previous step").click()
    ann.sees("after the server had stopped", ".status")
