"""Find Hidden Patterns through the page."""

import json
import re

from playwright.sync_api import expect

from patternhall.engine.hidden_patterns import turns
from tests.web.visitor import LETTERS, PHONE


def answer(square):
    return {"type": "answer", "square": square}


def test_a_whole_practice_by_mouse_is_one_click_from_the_front_page(server, visit):
    ann = visit(server).go()
    ann.link("Practice: Play").click()
    ann.matches()
    ann.square("H10").hover()
    expect(ann.find(".frame.aim")).to_have_attribute("data-block", "G9")
    miss = ann.miss()
    ann.square(miss).click()
    ann.sees(f"{miss} is no match: +10 s", ".status")
    ann.saw(f"frame wrong {miss}")
    ann.button("End").dblclick()
    ann.sees("with +30 s", ".status")

    for number in (1, 2, 3):
        ann.sees(f"Target {number} of 3", ".status")
        matches = ann.matches()
        for square in matches:
            ann.square(square).dblclick()
        ann.sees(f"{len(matches)} found", ".status")
        assert ann.blocks("side-0") == sorted(matches)
        ann.button("End").click()

    ann.sees("Solved in", ".result")
    assert ann.update["view"]["penalty_ms"] == 30_000, "a double click counted twice"
    with ann.page.expect_download() as download:
        ann.button("Download the record").click()
    assert json.loads(download.value.path().read_text())["result"] == ann.update["result"]


def test_a_first_touch_previews_the_block_and_a_second_answers(server, visit):
    ann = visit(server, **PHONE).go("play/practice")
    square = ann.matches()[0]
    ann.square(ann.miss()).tap()
    ann.square(square).tap()
    assert ann.blocks("aim") == [square]
    assert ann.actions() == []
    ann.square(square).tap()
    ann.sees("1 found", ".status")
    assert ann.actions() == [answer(square)]


def test_arrow_keys_aim_and_text_that_names_no_square_costs_nothing(server, visit):
    ann = visit(server).go("play/practice")
    ann.matches()
    ann.page.keyboard.type("c11\n")
    ann.sees("That names no square", ".notices")
    assert ann.update["view"]["penalty_ms"] == 0
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        ann.page.keyboard.press(key)
    expect(ann.square("C2")).to_be_focused()
    assert ann.blocks("aim") == ["C2"]
    ann.page.keyboard.press("Enter")
    ann.sees("C2 is", ".status")


def test_h22_turned_targets_are_on_by_default_and_the_choice_is_kept(server, visit):
    ann = visit(server).go("play/practice")
    ann.matches()
    labels = ann.find(".turns svg").evaluate_all("(all) => all.map((each) => each.ariaLabel)")
    words = [re.findall("up|right|down|left", label) for label in labels]
    drawn = ["".join(LETTERS[word] for word in block) for block in words]
    assert drawn == ["".join(block) for block in turns(ann.update["view"]["target"])[1:]]

    ann.page.get_by_label("Show turned targets").uncheck()
    ann.page.reload()
    ann.matches()
    expect(ann.find(".turns svg")).to_have_count(0)


def test_giving_up_shows_the_matches_of_every_target(server, visit):
    ann = visit(server).go("play/practice")
    found, *missed = ann.matches()
    ann.square(found).click()
    ann.sees("1 found")
    ann.button("Give up").click()
    ann.agree("Give up")
    ann.sees("Given up", ".result")
    assert (ann.blocks("side-0"), ann.blocks("missed")) == ([found], sorted(missed))
    ann.page.get_by_label("Target 3").check()
    assert ann.blocks("missed") == sorted(ann.update["view"]["matches"][2])


def test_a_whole_daily_by_keyboard_gives_a_result_that_spoils_nothing(server, visit):
    ann = visit(server, permissions=["clipboard-read", "clipboard-write"]).go()
    ann.tab_to(ann.link("Daily: Play"))
    ann.finish_run()
    ann.sees("Your streak is 1 day", ".result")
    ann.tab_to(ann.button("Share"))
    ann.sees("Result copied")
    title, time, link = ann.page.evaluate("navigator.clipboard.readText()").split("\n")
    assert re.fullmatch(r"Find Hidden Patterns · \d+ \w+ \d{4}", title)
    assert re.fullmatch(r"\S+ \d+:\d\d\.\d \(no mistakes\)", time)
    assert link == f"{server.http_url}/#/daily"
    ann.tab_to(ann.link("Ranking"))
    ann.sees("on honour")
    ann.sees("The next board comes in")


def test_two_browsers_race_and_see_each_others_progress(server, visit):
    ann, bob = visit(server).rename("Ann").go(), visit(server, **PHONE).rename("Bob")
    ann.link("Race: with friends").click()
    expect(ann.button("Start the race")).to_be_disabled()
    bob.page.goto(ann.find(".invitation .selectable").inner_text())
    ann.sees("Bob", ".seats")
    ann.button("Start the race").click()

    ann.clear_target(1)
    rival = bob.find(".racers li:not(.own) .progress")
    expect(rival).to_have_attribute("aria-label", "on target 2")
    assert bob.blocks("side-0") == []
    ann.finish_run(first=2)
    ann.sees("You finished")
    bob.finish_run()
    ann.sees("You win", ".result")
    bob.sees(re.compile("Ann.? wins"), ".result")
    bob.sees("Ann", ".places li:first-child")


def test_a_whole_show_against_the_ai_and_its_replay(server, visit):
    ann = visit(server).go()
    ann.link("Show rules: hard AI").click()
    # A turn may run out while we think. The game ends all the same, and must be shown truly.
    while not ann.find(".status.ours, .result").evaluate("(it) => it.matches('.result')"):
        left = set(ann.matches()) - {*ann.blocks("side-0"), *ann.blocks("side-1")}
        number = ann.prompt
        ann.page.keyboard.type(f"{left.pop()}\n{'p' if left else '.'}" if left else ".")
        ann.until(lambda number=number: number is None or ann.prompt != number)

    view = ann.update["view"]
    assert ann.update["result"]["reason"] == "finished"
    for seat, total in enumerate(view["scores"]):
        points = [*(scores[seat] for scores in view["round_scores"]), total]
        cells = ann.find(f".rounds .side-{seat} td")
        expect(cells).to_have_text([str(value).replace("-", "−") for value in points])

    ann.link("Replay").click()
    ann.sees("Get ready")
    ann.page.keyboard.press("ArrowRight")
    ann.sees("round 1", ".status")
    ann.button("Last step").click()
    ann.sees("Round 6", ".status")
    assert ann.blocks("side-0") == sorted(f["square"] for f in view["found"] if f["seat"] == 0)


def test_two_browsers_play_the_show_with_dice_bonus_and_reveal(slow_server, visit):
    ann, bob = visit(slow_server).go("play/show"), visit(slow_server)
    bob.go(f"room/{ann.room}")
    found, *missed = ann.matches()
    first, second = (ann, bob) if ann.update["prompt"] else (bob, ann)
    first.saw("^You start")
    first.saw("^● Your turn")
    first.page.keyboard.type(f"{found}\n.")
    first.saw("^Bonus: call End")
    first.saw("You called End too soon, −2")
    second.saw(f"frame side-1 {found}")

    for player in (second, first) * 3:
        player.sees("Your turn", ".status h2")
        player.page.keyboard.press("p")
    for square in missed:
        second.saw(f"frame missed {square}")
    second.saw(f"Round 1: {len(missed)} missed")
    expect(first.find(".player .score")).to_have_text(["−1 points", "0 points"])
