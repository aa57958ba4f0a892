"""A tap, a key or a pasted link does what was meant, and nothing else."""

from playwright.sync_api import expect

from tests.web.players import greedy_move
from tests.web.relay import Relay
from tests.web.visitor import PHONE


def test_a_queued_end_is_never_played_in_a_later_turn(slow_server, visit, dial):
    mine, bob = dial(slow_server), dial(slow_server)
    room = mine.create()
    bob.ok("join", room=room)
    ann = visit(slow_server).signed_in_as(mine)
    relay = Relay(ann)
    match, miss = ann.go(f"room/{room}").matches()[0], ann.miss()
    if bob.until(room, lambda update: update["view"]["turn"] is not None)["prompt"]:
        bob.act(room, "pass")

    for square, arrives in ((match, False), (miss, True)):
        ann.sees("Your turn", ".status h2")
        relay.asked.clear()
        relay.requests_pass, relay.replies_pass = arrives, False
        ann.page.keyboard.type(f"{square}\n.")
        ann.until(relay.actions)
        if not arrives:
            mine.act(room, "pass")
        bob.act(room, "pass")
        mine.until(room, lambda update: update["seq"] == bob.updates[room]["seq"])
        relay.reconnect()
        ann.sees("Too late", ".notices")
        assert ann.find(".notice").bounding_box()["y"] < 50, "it must not cover the buttons"
        ann.button("Dismiss").click()
        expect(ann.find(".frame.pending")).to_have_count(0)
        assert relay.actions() == ["answer", "answer"]


def test_enter_and_space_answer_the_block_that_is_framed(server, visit):
    ann = visit(server).go("play/practice")
    first, second, third, *_ = ann.matches()
    ann.square(first).click()
    ann.square(second).hover()
    ann.page.keyboard.press("Enter")
    ann.sees("2 found")
    ann.square(third).hover()
    ann.page.keyboard.press("Escape")
    ann.page.keyboard.press("Space")
    ann.button("End").click()
    ann.sees("There is more to find", ".status")
    ann.square(third).hover()
    ann.page.keyboard.press("Enter")
    ann.sees("3 found")
    assert [action.get("square") for action in ann.actions()] == [first, second, None, third]


def test_a_double_tap_is_one_move_and_never_lands_on_what_comes_next(server, visit, dial):
    wire = dial(server)
    room = wire.create("pattern-king", "high-score")
    ann = visit(server, **PHONE).signed_in_as(wire)
    relay = Relay(ann)
    ann.go(f"room/{room}").sees("Choose goal 1")
    relay.replies_pass = False
    ann.button("Draw face down").tap()
    ann.button("Draw face down").tap()
    relay.reconnect()
    ann.sees("Choose goal 3 of 12")
    ann.double_tap(ann.button("Draw face down"), between=lambda: ann.sees("Choose goal 4"))
    ann.double_press("d", between=lambda: ann.sees("Choose goal 5"))
    ann.button("Burn").tap()
    ann.sees("Choose a card to burn")
    ann.slot(2).tap()
    ann.sees("You burned a goal")
    ann.sees("Goals4 of 12", ".stats")
    assert relay.actions()[-3:] == ["draw_goal", "draw_goal", "burn"]

    update = wire.until(room, lambda update: update["view"]["has_burned"])
    for _ in range(8 + 18):
        update = wire.act(room, **greedy_move(update["view"]))
    expect(ann.find(".placed")).to_have_count(18)
    ann.slot(0).tap()
    ann.cell(18).tap()
    ann.double_tap(ann.button("Place tile"), between=lambda: ann.sees("The board is full"))
    expect(ann.find("dialog")).to_have_count(0)
    ann.button("Restart").click()
    ann.page.evaluate("addEventListener('click', (it) => (window.reached = it.target.textContent))")
    ann.double_tap(ann.button("Cancel"), lambda: expect(ann.find("dialog")).to_have_count(0))
    assert ann.page.evaluate("reached") == "Cancel"


def test_a_key_that_is_doubled_or_held_costs_one_penalty(server, visit):
    ann = visit(server).go("play/practice")
    first, *_ = ann.matches()
    ann.double_press(".", between=lambda: ann.sees("with +20 s"))
    ann.button("End").focus()
    ann.page.keyboard.down("Enter")
    ann.sees("with +40 s")
    for _ in range(3):
        ann.page.keyboard.down("Enter")
    ann.page.keyboard.up("Enter")

    ann.page.get_by_text("Show turned targets").click()
    ann.square(first).hover()
    ann.page.keyboard.press("Enter")
    ann.sees("1 found")
    assert [action["type"] for action in ann.actions()] == ["end", "end", "answer"]
    for square in set(ann.matches()) - {first}:
        ann.page.keyboard.type(f"{square}\n")
    ann.page.keyboard.type(".")
    ann.finish_run(first=2)
    expect(ann.find(".result")).to_be_focused()


def test_quick_answers_and_a_pass_in_a_new_turn_all_count(slow_server, visit, dial):
    mine, bob = dial(slow_server), dial(slow_server)
    ann = visit(slow_server).signed_in_as(mine).go("play/practice")
    first, second, third, *_ = ann.matches()
    ann.page.keyboard.type(f"{first}\n")
    ann.square(second).hover()
    ann.page.keyboard.press("Shift")
    ann.double_press("Enter", between=ann.square(third).hover)
    ann.sees("3 found")

    room = mine.create()
    bob.ok("join", room=room)
    ann.go(f"room/{room}")
    if bob.until(room, lambda update: update["view"]["turn"] is not None)["prompt"]:
        bob.act(room, "pass")
    ann.sees("Your turn", ".status h2")

    def turn_comes_back():
        bob.act(room, "pass")
        ann.until(lambda: ann.update["seq"] == bob.updates[room]["seq"])
        ann.page.wait_for_timeout(300)

    ann.double_press("p", between=turn_comes_back)
    ann.until(lambda: ann.actions()[-2:] == [{"type": "pass"}] * 2)


def test_a_button_is_deaf_until_its_request_is_answered(server, visit, dial):
    wire = dial(server)
    room = wire.create(mode="race", seats=["me", "open", "open"])
    dial(server).ok("join", room=room)
    ann = visit(server).signed_in_as(wire)
    relay = Relay(ann)
    ann.go(f"room/{room}").sees("1 open seat")
    relay.requests_pass = False
    for _ in range(3):
        ann.button("Start the race").click()
    relay.asked.clear()
    relay.reconnect()
    ann.matches()
    assert [message["type"] for message in relay.asked].count("start") == 1
    expect(ann.find(".notice")).to_have_count(0)


def test_an_aim_goes_out_when_the_rival_finds_its_block(slow_server, visit, dial):
    mine, bob = dial(slow_server), dial(slow_server)
    room = mine.create()
    bob.ok("join", room=room)
    ann = visit(slow_server, **PHONE).signed_in_as(mine).go(f"room/{room}")
    match = ann.matches()[0]
    if mine.until(room, lambda update: update["view"] and update["view"]["board"])["prompt"]:
        mine.act(room, "pass")
    ann.square(match).tap()
    assert ann.blocks("aim") == [match]
    bob.act(room, "answer", square=match)
    ann.find(".frame.side-1").wait_for()
    assert ann.blocks("aim") == []


def test_every_box_takes_any_code_as_it_is_pasted(server, visit, dial):
    wire, ann = dial(server, name="Keeper"), visit(server)
    code, room = wire.ok("recovery_code")["code"], wire.create("pattern-king", "high-score")
    dashed = code.replace("-", "\u2013")
    for page, box, pasted, address in (
        ("", "Have a code?", f"{dashed.lower()}.", f"link/{code.replace('-', '')}"),
        ("", "Have a code?", f"My code: \u201c{dashed}\u201d", f"link/{code.replace('-', '')}"),
        ("", "Have a code?", f"<{server.http_url}/#/link/{dashed}>", f"link/{code}"),
        ("", "Have a code?", wire.id, f"player/{wire.id}"),
        ("link", "Recovery code", f"Join me in {room}\u200b!", f"room/{room}"),
    ):
        ann.go(page).page.get_by_label(box).fill(pasted)
        ann.page.keyboard.press("Enter")
        expect(ann.page).to_have_url(f"{server.http_url}/#/{address}")


def test_a_long_paste_is_refused_on_the_same_connection(server, visit):
    ann, long = visit(server), "wörd " * 1000
    for page, box, told in (
        ("me", "Your name", "far too long"),
        ("", "Have a code?", "no such room"),
        ("players", "Part of a name", "Nobody"),
    ):
        ann.go(page).page.get_by_label(box).fill(long)
        ann.page.keyboard.press("Enter")
        ann.sees(told)
    ann.go(f"room/{'X' * 5000}").sees("far too long")
    assert [message["type"] for message in ann.sent].count("hello") == 1
