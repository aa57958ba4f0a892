"""The show through the page."""

import re

from playwright.sync_api import expect


def test_a_whole_show_against_the_ai_and_its_replay(server, visit):
    ann = visit(server).go()
    ann.page.get_by_label("Head to head: the AI’s level").select_option("8")
    ann.link("Head to head: Play the AI at level 8").click()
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
    ann.sees(re.compile(r"(wins?|A draw)−?\d+ to −?\d+"), ".status")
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
