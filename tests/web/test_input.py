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


def test_quick_taps_all_count_but_none_lands_on_what_comes_next(server, visit, dial):
    wire = dial(server)
    room = wire.create("pattern-king", "high-score")
    ann = visit(server, **PHONE).signed_in_as(wire)
    relay = Relay(ann)
    ann.go(f"room/{room}").sees("Choose goal 1")
    relay.replies_pass = False
    ann.button("Draw face down").click(click_count=3)
    relay.reconnect()
    ann.sees("Choose goal 4")

    update = wire.until(room, lambda update: len(update["view"]["goals"][0]) == 3)
    for _ in range(9 + 18):
        update = wire.act(room, **greedy_move(update["view"]))
    expect(ann.find(".placed")).to_have_count(18)
    ann.slot(0).tap()
    ann.cell(18).tap()
    ann.double_tap(ann.button("Place tile"), between=lambda: ann.sees("The board is full"))
    expect(ann.find("dialog")).to_have_count(0)
    ann.button("Restart").click()
    expect(ann.find("dialog")).to_have_count(1)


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
