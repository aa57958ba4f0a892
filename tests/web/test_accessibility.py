"""Every screen, on a small phone in light and on a desktop in dark: axe-core, and what fits."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.visitor import DESKTOP, PHONE

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
LONG_NAME = "W" * 32
RUN_AXE = """async () => (await axe.run({ resultTypes: ['violations'] })).violations
  .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 100))}`)"""
OUT_OF_VIEW = """(all) => all.filter((each) => {
  const box = each.getBoundingClientRect();
  return box.left < 0 || box.right > innerWidth || box.bottom > innerHeight;
}).map((each) => each.outerHTML.slice(0, 80))"""

OVERFLOW = """(size) => {
  const root = document.documentElement;
  root.style.fontSize = size;
  const excess = root.scrollWidth - root.clientWidth;
  root.style.fontSize = '';
  return excess;
}"""
UNDER_THE_POINTS = """(all) => all.filter((card) => {
  const edge = card.querySelector('.points')?.getBoundingClientRect().left;
  return [...card.querySelectorAll('.rim')].some((hex) => hex.getBoundingClientRect().right > edge);
}).length"""

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="needs axe-core")


@pytest.fixture(params=[PHONE, {**DESKTOP, "color_scheme": "dark"}], ids=["phone", "desktop"])
def ann(request, server, visit):
    visitor = visit(server, **request.param)
    visitor.context.add_init_script(path=AXE)
    return visitor


def check(visitor, in_view_together=None):
    page = visitor.page
    size = page.viewport_size
    for width in (320 if size == PHONE["viewport"] else 1024, size["width"]):
        page.set_viewport_size({**size, "width": width})
        assert [page.evaluate(OVERFLOW, text) for text in ("100%", "200%")] == [0, 0], page.url
    # A phone may shorten the names above a board, but nothing else.
    words = ".status *" if size == PHONE["viewport"] else ".status *, .name *, .masthead nav *"
    assert visitor.cut_short(words) == []
    assert visitor.find(".goal").evaluate_all(UNDER_THE_POINTS) == 0
    if in_view_together:
        visitor.find(in_view_together).first.wait_for()
        page.evaluate("scrollTo(0, 0)")
        assert visitor.find(in_view_together).evaluate_all(OUT_OF_VIEW) == []
    assert page.evaluate(RUN_AXE) == [], page.url


def test_the_pages_around_the_games(ann, server, dial):
    host = dial(server, name=LONG_NAME, bot=True)
    host.create(public=True)
    for route, ready in {
        "": LONG_NAME,
        "lobby": LONG_NAME,
        "create/pattern-king": "Centre tile",
        "queue/hidden-patterns": "Looking for",
        "help": "The method",
        "help/pattern-king": "Symbols",
        "daily": "The next board",
        "me": "Daily streak",
        "learn/hidden-patterns": "1 of 6",
        "learn/pattern-king": "1 of 10",
        "play/race": "Waiting for racers",
    }.items():
        ann.go(route).sees(ready)
        check(ann)


def test_the_arrow_games(ann):
    together = ".arrows, .targets, .controls > *, .status"
    ann.go("play/show/easy").matches()
    check(ann, together)
    ann.go("play/race/easy").matches()
    check(ann, together)


def test_pattern_king(ann, server, dial):
    together = ".stage, .tiles, .controls > *, .goals.open .goal, .status"
    ann.go("play/high-score").draft(11)
    ann.sees("Choose goal 12")
    check(ann, together)
    ann.pick(12)
    ann.place()
    check(ann, together)
    ann.button("Restart").click()
    check(ann, "dialog")
    ann.page.keyboard.press("Escape")

    bob = dial(server, name=LONG_NAME)
    room = bob.create("pattern-king", "duel")
    ann.go(f"room/{room}")
    bob_starts = bob.until(room, lambda update: update["view"])["prompt"]
    for number in range(1, 7):
        if bob_starts:
            bob.act(room, "pick_goal", slot=0)
        ann.pick(number)
        if not bob_starts:
            bob.act(room, "pick_goal", slot=0)
    ann.find(".hexes").wait_for()
    check(ann, together)
    bob.ok("resign", room=room)
    ann.sees("You win")
    check(ann, ".result, .stage")
    ann.link("Replay").click()
    check(ann, ".stepper > *, .viewpoint > *")


def test_reduced_motion_is_honoured(server, visit):
    ann = visit(server, reduced_motion="no-preference").go("queue/hidden-patterns")
    expect(ann.find(".radar")).to_be_visible()
    assert ann.page.evaluate("document.getAnimations().length") > 0
    ann.page.emulate_media(reduced_motion="reduce")
    assert ann.page.evaluate("document.getAnimations().length") == 0
