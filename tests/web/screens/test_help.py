"""The help says what the rules do."""

import re

from playwright.sync_api import expect

from patternhall.engine.hidden_patterns import find_matches, turns
from tests.web.visitor import LETTERS

COLOURS, DESIGNS = ("blue", "green", "yellow", "red"), ("triangles", "dots", "stripes")
PAIRS = {f"{colour} {design}" for colour in COLOURS for design in DESIGNS}
ALLOWED = {
    "Plain": {"blue triangles"},
    "Any colour": {f"{colour} dots" for colour in COLOURS},
    "Any design": {f"red {design}" for design in DESIGNS},
    "Paired": {"red dots", "blue stripes"},
    "Mixed": {"red dots", "red stripes", "blue dots", "blue stripes"},
    "Wild": PAIRS,
}


def labels(locator):
    locator.first.wait_for()
    return locator.evaluate_all("(all) => all.map((each) => each.ariaLabel)")


def arrows(label):
    rows = label.partition(":")[2].split(";")
    return tuple("".join(LETTERS[w] for w in re.findall("up|right|down|left", r)) for r in rows)


def test_k22_the_help_shows_every_kind_of_symbol_and_what_it_matches(server, visit):
    ann = visit(server).go("help/pattern-king")
    for name, allowed in ALLOWED.items():
        kind = ann.page.get_by_role("region", name=name, exact=True)
        expect(kind.locator(f".symbol.{name.lower().replace(' ', '-')}").first).to_be_visible()
        assert set(labels(kind.locator(".yes .tile"))) == allowed
        if allowed != PAIRS:
            assert set(labels(kind.locator(".no .tile"))) <= PAIRS - allowed

    mark = ann.find(".kind .mark").first
    expect(mark).to_be_hidden()
    ann.page.get_by_label("Colour marks").check()
    expect(mark).to_be_visible()


def test_h23_the_help_teaches_the_method_with_true_pictures(server, visit):
    ann = visit(server).go("help")
    for lesson in (
        *("odd arrow", "all four rotations", "mirror images", "two rows at a time"),
        *("overlaps before End", "bonus window", "Pass rather than guess"),
    ):
        ann.sees(lesson, ".method")
    *turned, mirrored, scene = map(arrows, labels(ann.find(".figures .block")))
    assert turned == turns(turned[0])
    assert mirrored not in turned
    expect(ann.find(".scene .label")).to_have_text(list("ABC123456"))
    board = [row.ljust(10, "-") for row in scene] + ["-" * 10] * 5
    assert list(find_matches(board, turned[0])) == ann.blocks("side-0") + ann.blocks("side-1")
