"""A practice run by mouse, touch and keyboard."""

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
    ann.sees("Gave up", ".result")
    assert (ann.blocks("side-0"), ann.blocks("missed")) == ([found], sorted(missed))
    ann.page.get_by_label("Target 3").check()
    assert ann.blocks("missed") == sorted(ann.update["view"]["matches"][2])
