"""Through whole games and their replays, with long names, nothing moves under a finger."""

import re

import pytest

from patternhall.engine.hidden_patterns import find_matches
from tests.web.players import finish_run, greedy_move
from tests.web.visitor import DESKTOP, PHONE, SIDEWAYS

NAMES = ("Bartholomew Featherstonehaugh II", "W" * 32)

# Notes each place that the board and the main buttons have had.
SURVEYOR = """
window.places = {};
window.hidden = new Set();
new MutationObserver(() => {
  if (!document.querySelector('.status h2')) return;
  const parts = ['.stage', '.end', '.controls > [aria-keyshortcuts=P]', '[title="Next step"]'];
  const words = document.querySelector('.status .words');
  for (const part of parts) {
    const box = document.querySelector(part)?.getBoundingClientRect();
    if (!box) continue;
    const place = [box.right, box.top + scrollY, box.height].map(Math.round).join();
    (places[part] ??= {})[place] ??= words.textContent;
  }
  for (const line of words.querySelectorAll('h2, .warning'))
    if (line.getBoundingClientRect().bottom > words.getBoundingClientRect().bottom + 1)
      hidden.add(line.textContent);
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
STEP_THROUGH = """async () => {
  const [next, captions] = [document.querySelector('[title="Next step"]'), []];
  while (!next.ariaDisabled) {
    next.click();
    await new Promise(setTimeout);
    captions.push(document.querySelector('.status p').textContent.trim());
  }
  return captions;
}"""


class Onlookers:
    """The screens on which one player has a game open."""

    def __init__(self, visitors):
        self.visitors = visitors

    def open(self, route, ready):
        for visitor in self.visitors:
            visitor.go(route)
        for visitor in self.visitors:
            visitor.find(ready).first.wait_for()
            visitor.page.evaluate("places = {}")

    def see(self, text):
        for visitor in self.visitors:
            visitor.sees(text)

    def saw_nothing_move(self):
        for visitor in self.visitors:
            places, size = visitor.page.evaluate("places"), visitor.page.viewport_size
            assert len(places) > 1
            assert {part: seen for part, seen in places.items() if len(seen) > 1} == {}, size
            assert visitor.page.evaluate("[...hidden]") == [], size

    def step_through(self, route, ready=".stepper"):
        self.open(route, ready)
        for visitor in self.visitors:
            assert "" not in visitor.page.evaluate(STEP_THROUGH)
            visitor.sees_at_once(visitor.find(".stage"))
            visitor.sees_at_once(visitor.find(".stepper"))
        self.saw_nothing_move()


@pytest.fixture
def wires(server, dial):
    return [dial(server, name=name) for name in NAMES]


@pytest.fixture
def open_screens(server, visit, wires):
    """An upright phone, and any other screens that are asked for."""

    def open_all(*sizes):
        visitors = [visit(server, **size).signed_in_as(wires[0]) for size in (PHONE, *sizes)]
        for visitor in visitors:
            visitor.context.add_init_script(SURVEYOR)
        return Onlookers(visitors)

    return open_all


def play_out(wires, room, choose):
    """A turn may run out meanwhile, so a move may be refused. `choose` gives None to wait."""
    while not (update := wires[0].updates[room])["result"]:
        turn = update["view"] and update["view"]["turn"]
        if turn is not None:
            own = wires[turn].until(room, lambda it, seq=update["seq"]: it["seq"] >= seq)
            if own["prompt"] and (action := choose(own["view"])):
                wires[turn].ask("act", room=room, prompt=own["prompt"]["number"], action=action)
        wires[0].until(room, lambda it, seq=update["seq"]: it["seq"] > seq)


def test_a_clocked_duel_its_replay_and_its_review(open_screens, wires):
    screens = open_screens(SIDEWAYS)
    room = wires[0].create("pattern-king", "duel", options={"turn_seconds": 20})
    screens.open(f"room/{room}", ".waiting")
    wires[1].ok("join", room=room)
    late = [0]

    def choose(view):
        if view["phase"] == "draft":
            return greedy_move(view)
        if view["turn"] in late:
            return late.clear()
        if view["turn"] == 1 and not view["has_drawn"]:
            return {"type": "draw_tile"} if view["has_burned"] else {"type": "burn", "slot": 0}
        return {**greedy_move(view), **({"slot": None} if view["has_drawn"] else {})}

    play_out(wires, room, choose)
    screens.see("Replay")
    screens.saw_nothing_move()
    screens.step_through(f"replay/{room}")
    screens.step_through(f"review/{room}", ".review")
    screens.see(re.compile(r"You: \d+\.\d, and \d time-out"))


def test_a_high_score_with_a_restart(open_screens, wires):
    screens, wire = open_screens(), wires[0]
    room = wire.create("pattern-king", "high-score")
    screens.open(f"room/{room}", ".offer")
    for _ in range(12 + 19):
        wire.act(room, **greedy_move(wire.updates[room]["view"]))
    screens.see(re.compile("Par, (best found|proven)"))
    wire.act(room, "restart")
    wire.act(room, "finish")
    screens.see("Replay")
    screens.saw_nothing_move()
    screens.step_through(f"replay/{room}")


def test_a_show_and_its_replay(open_screens, wires):
    screens = open_screens(DESKTOP)
    room = wires[0].create()
    screens.open(f"room/{room}", ".waiting")
    wires[1].ok("join", room=room)

    def choose(view):
        found = {find["square"] for find in view["found"]}
        left = set(find_matches(view["board"], view["target"])) - found
        if view["round"] > 1 or (left and view["phase"] == "bonus"):
            return {"type": "pass"}
        return {"type": "answer", "square": left.pop()} if left else {"type": "end"}

    play_out(wires, room, choose)
    screens.see("Replay")
    screens.saw_nothing_move()
    screens.step_through(f"replay/{room}")


def test_a_race_with_a_warning_and_its_replay(open_screens, wires):
    screens = open_screens(SIDEWAYS)
    ours, rival = wires
    room = ours.create(mode="race")
    screens.open(f"room/{room}", ".waiting")
    rival.ok("join", room=room)
    ours.act(room, "end")
    finish_run(rival, room)
    screens.see("or you are out")
    finish_run(ours, room)
    screens.see("Replay")
    screens.saw_nothing_move()
    screens.step_through(f"replay/{room}")
