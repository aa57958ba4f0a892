"""Pattern King through the page."""

import re

from playwright.sync_api import expect

from tests.web.players import play_duel, play_high_score
from tests.web.visitor import PHONE

FOLLOW = "Restart and follow the line"


def test_k19_a_selection_stays_on_the_device_until_place_tile(server, visit, dial):
    wire = dial(server)
    room, _ = play_high_score(wire, 0)
    ann = visit(server, **PHONE).signed_in_as(wire).go(f"room/{room}")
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

    ann.button("Hint").tap()
    ann.agree("Show a hint")
    ann.sees("Hint: ", ".status h2")
    ann.sees_at_once(ann.find(".status"))
    verb = ann.find(".status h2").inner_text().split()[1]
    ann.sees(verb.capitalize(), ".controls .primary")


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


def test_pars_line_can_be_followed_from_the_screen_alone(server, visit, dial):
    wire = dial(server)
    room, _ = play_high_score(wire, 19)
    ann = visit(server, **PHONE).signed_in_as(wire).go(f"room/{room}")
    ann.sees(re.compile("Par, (best found|proven)"), ".stats")
    ann.sees(re.compile(r"Score\d+ of \d+"), ".stats")
    par = ann.find(".stats dd").last.inner_text()
    ann.sees_at_once(ann.button("Show par’s line"))
    ann.button("Show par’s line").tap()
    ann.agree("Show the line")
    ann.sees_at_once(ann.find(".line li").first)
    ann.sees_at_once(ann.button(FOLLOW))
    ann.sees("assisted", ".caption")
    steps = ann.find(".line li").all_text_contents()
    ann.sees(f"in {len(steps)} moves", "dialog")
    ann.agree(FOLLOW)

    for index, step in enumerate(steps):
        if index == 2:
            ann.link("How to play").tap()
            ann.sees("marked as assisted")
            ann.page.go_back()
        verb = step.split()[0]
        ann.sees(f"Par’s line: {verb.lower()}{step.removeprefix(verb)}", ".status h2")
        if index == 3:
            ann.page.keyboard.type("h")
            ann.sees("Par’s line: ", ".status h2")
            assert "hint" not in [message["type"] for message in ann.sent]
        number = ann.prompt
        lit = ann.find(".controls .primary")
        assert lit.inner_text().startswith(verb)
        lit.dispatch_event("click")
        ann.until(lambda number=number: ann.prompt != number)
    ann.sees("the last move of par’s line", ".status")
    best = ann.labels(".cell")

    ann.button("Show par’s line").tap()
    ann.agree(FOLLOW)
    ann.sees("Par’s line: ", ".status h2")
    ann.sees_at_once(ann.find(".status"))
    if steps[0].startswith("Draw"):
        ann.page.keyboard.type("1b")
    else:
        ann.page.keyboard.press("Escape")
        ann.sees("Any other move ends the line", ".status")
        ann.page.keyboard.press("d")
    ann.sees("That was not par’s move", ".status")

    ann.button("Finish").tap()
    ann.agree("Finish")
    ann.sees(f"{par} points", ".result")
    ann.sees_at_once(ann.find(".result"))
    ann.sees(f"Score{par} of", ".stats")
    assert ann.labels(".cell") == best, "the result shows the best attempt, not the last"


def test_a_whole_duel_by_keyboard_with_a_hint_and_a_review(server, visit):
    ann = visit(server).go()
    ann.tab_to(ann.link("Duel: Play the AI at level 1"))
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
    ann.sees(re.compile(r"You played [A-E]\d"), ".status")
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
        update = play_duel(wires)
        done = [[goal for goal in hand if goal["cells"]] for hand in update["view"]["goals"]]
        if all(done):
            return update["room"], [hand[0] for hand in done]
    raise AssertionError("no duel had a completed goal on both sides")
