"""Pattern King through the page."""

import re

from playwright.sync_api import expect

from tests.web.visitor import PHONE


def test_k19_a_selection_stays_on_the_device_until_place_tile(server, visit):
    ann = visit(server, **PHONE).go("play/high-score")
    ann.draft(12)
    ann.sees("Choose a tile", ".status")
    before = list(ann.sent)
    expect(ann.button("Place tile")).to_be_disabled()
    ann.slot(0).tap()
    ann.cell(3).tap()
    ann.button("Clear the selection").tap()
    expect(ann.find('.table [aria-pressed="true"]')).to_have_count(0)
    for tapped in (ann.cell(5), ann.slot(1), ann.slot(2), ann.cell(7)):
        tapped.tap()
    expect(ann.cell(7).locator(".ghost")).to_be_visible()

    ann.button("Place tile").tap()
    ann.cell(7).locator(".placed").wait_for()
    assert [message["action"] for message in ann.sent[len(before) :]] == [
        {"type": "place", "slot": 2, "cell": 7}
    ]

    ann.slot(4).tap()
    ann.button("Burn").tap()
    ann.sees("You burned", ".status")
    ann.cell(0).tap()
    ann.button("Draw face down").tap()
    ann.sees("Drawn face down")
    ann.cell(1).tap()
    ann.button("Place tile").tap()
    ann.cell(1).locator(".placed").wait_for()
    assert ann.actions()[-3:] == [
        {"type": "burn", "slot": 4},
        {"type": "draw_tile"},
        {"type": "place", "slot": None, "cell": 1},
    ]
    expect(ann.cell(1)).to_have_attribute("aria-label", re.compile("last move"))


def test_k21_high_score_resumes_and_restart_asks_first(server, visit):
    ann = visit(server).go()
    ann.link("High Score: Play").click()
    ann.draft(12)
    ann.place()
    room = ann.room
    ann.go().link("High Score: Resume").click()
    expect(ann.find(".placed")).to_have_count(1)
    assert ann.room == room

    ann.button("Restart").click()
    ann.agree("Cancel")
    ann.place()
    assert {"type": "restart"} not in ann.actions()
    ann.button("Restart").click()
    ann.agree("Restart")
    expect(ann.find(".placed")).to_have_count(0)

    ann.button("New game").click()
    ann.agree("New game")
    ann.sees("Choose goal 1", ".status")
    assert ann.room != room
    assert ann.updates[room]["status"] == "over"


def test_a_whole_high_score_then_pars_line_leads_to_pars_score(server, visit):
    ann = visit(server).go("play/high-score")
    ann.draft(12)
    for _ in range(19):
        ann.place()
    ann.sees(re.compile("Par, (best found|proven)"), ".stats")
    par = ann.find(".stats dd").last.inner_text()
    ann.button("Show par’s line").click()
    ann.agree("Show the line")
    ann.sees("assisted", ".caption")
    steps = ann.find(".line li")
    steps.first.wait_for(state="attached")
    ann.button("Restart").click()
    ann.agree("Restart")

    for index, step in enumerate(steps.all_text_contents()):
        expect(steps.nth(index)).to_have_class("now")
        ann.sees(f"Par line: {step.split()[0].lower()}", ".status")
        number = ann.prompt
        ann.page.keyboard.press(step[0].lower())
        ann.until(lambda number=number: ann.prompt != number)
    ann.button("Finish").click()
    ann.agree("Finish")
    ann.sees(f"{par} points", ".result")


def test_a_whole_duel_by_keyboard_with_a_hint_and_a_review(server, visit):
    ann = visit(server).go()
    ann.tab_to(ann.link("Duel: easy AI"))
    ann.draft(6)
    ann.sees("choose a tile", ".status")
    ann.page.keyboard.press("h")
    ann.tab_to(ann.button("Show a hint"))
    ann.sees("Hint: ", ".status")
    ann.sees("assisted", ".caption")
    ann.page.keyboard.press("Escape")

    for _ in range(9):
        ann.sees("choose a tile", ".status")
        cell = ann.first_empty_cell()
        ann.walk_to(cell)
        ann.page.keyboard.type("\n2p")
        ann.cell(cell).locator(".placed").wait_for()

    ann.sees("Assisted", ".result")
    scores = [f"{score} points" for score in ann.update["result"]["scores"]]
    expect(ann.find(".player .score")).to_have_text(scores)
    ann.tab_to(ann.link("Review"))
    expect(ann.find(".review .moves button")).to_have_count(18)
    ann.tab_to(ann.find(".review .side-0 button").last)
    ann.sees(re.compile(r"You on [A-E]\d: .* lost"), ".status")
    expect(ann.find(".ghost")).to_have_count(1)


def test_two_browsers_duel_before_a_spectator_and_agree_a_rematch(server, visit):
    ann, bob, eve = visit(server).go(), visit(server, **PHONE).go(), visit(server)
    ann.find(".game-card.pattern-king").get_by_role("link", name="Create a room").click()
    ann.page.get_by_label("Wild").check()
    ann.button("Create and get a link").click()
    room = ann.room
    bob.page.get_by_label("Have a code?").fill(f" {room[:5].lower()}-{room[5:]} ")
    bob.button("Join").tap()
    ann.sees("goals")
    eve.go(f"room/{room}").sees("Watching", ".caption")

    players = (ann, bob) if ann.update["prompt"] else (bob, ann)
    for number in range(1, 7):
        for player in players:
            player.pick(number)
    expect(eve.cell(9)).to_have_attribute("aria-label", "C3, wild")
    expect(eve.find(".goal.back")).to_have_count(4)
    expect(ann.find(".side-1 .goal.back")).to_have_count(2)
    expect(ann.button("Hint")).to_have_count(0)
    expect(eve.button("Place tile")).to_have_count(0)
    for player in players * 9:
        player.place()

    expect(eve.find(".placed")).to_have_count(19)
    ann.button("Rematch").click()
    ann.sees("Rematch offered")
    bob.button("Join the rematch").tap()
    eve.link("Watch the rematch").click()
    for visitor in (ann, bob, eve):
        visitor.find(".offer").wait_for()
    assert ann.room == bob.room == eve.room != room


def test_k20_tapping_a_completed_goal_of_either_side_lights_its_tiles(server, visit, dial):
    mine, theirs = dial(server), dial(server)
    room, goals = play_until_both_have_scored(mine, theirs)
    ann = visit(server, **PHONE).signed_in_as(mine).go(f"room/{room}")

    for tab, goal in zip(("My goals", "Opponent’s goals"), goals, strict=True):
        ann.page.get_by_role("button", name=tab).tap()
        ann.page.evaluate("witnessed.clear()")
        ann.find(f'[data-goal="{goal["id"]}"]').tap()
        ann.saw(f"^lit {','.join(map(str, sorted(goal['cells'])))}$")
        expect(ann.find(".light")).to_have_count(0)


def play_until_both_have_scored(*wires):
    """Blind play completes a goal for both seats in about one duel of two."""
    for _ in range(40):
        room = wires[0].create("pattern-king", "duel")
        wires[1].ok("join", room=room)
        update = wires[0].until(room, lambda update: update["view"])
        while not update["result"]:
            view = update["view"]
            wire = wires[view["turn"]]
            if view["phase"] == "draft":
                points = [goal["points"] for goal in view["goal_row"]]
                update = wire.act(room, "pick_goal", slot=points.index(min(points)))
            else:
                slot = max(range(6), key=lambda slot: view["tile_row"][slot].bit_count())
                update = wire.act(room, "place", slot=slot, cell=view["board"].index(0))
        done = [[goal for goal in hand if goal["cells"]] for hand in update["view"]["goals"]]
        if all(done):
            return room, [hand[0] for hand in done]
    raise AssertionError("no duel had a completed goal on both sides")
