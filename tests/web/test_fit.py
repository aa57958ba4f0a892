"""Names and figures stay whole in large text, and a phone on its side has all that it needs."""

from tests.web.players import finish_run, play_high_score
from tests.web.relay import Relay
from tests.web.visitor import PHONE, SIDEWAYS

NAME = "Bartholomew Featherstonehaugh"
WIDER_THAN_THE_SCREEN = """() => {
  const root = document.documentElement;
  root.style.fontSize = '200%';
  return root.scrollWidth - root.clientWidth;
}"""


def test_times_ratings_and_names_are_not_broken(server, visit, dial):
    wires = [dial(server, name=name) for name in (NAME, "Wilhelmina")]
    race = wires[0].create(mode="race")
    wires[1].ok("join", room=race)
    for wire in wires:
        finish_run(wire, race)
    row = {"rank": 1234, "player": wires[0].welcome["player"]}

    def with_long_figures(message):
        if "standings" in message:
            message["standings"] = [{**row, "rating": 1523, "games": 1200, "provisional": True}]
        if "ranking" in message:
            message["ranking"] = [{**row, "time_ms": 754_300}]

    ann = visit(server, **PHONE).signed_in_as(wires[0])
    Relay(ann).reword = with_long_figures
    pages = {"rankings": "1523", "daily": "12:34.3", "me": "Wilhelmina", f"room/{race}": "2nd"}
    for route, ready in pages.items():
        ann.go(route).sees(ready)
        assert ann.broken_words() == []
        assert ann.page.evaluate(WIDER_THAN_THE_SCREEN) == 0


def test_a_phone_on_its_side_shows_the_whole_board_and_a_dialogs_buttons(server, visit, dial):
    wire = dial(server)
    room, _ = play_high_score(wire, 19)
    ann = visit(server, **SIDEWAYS).signed_in_as(wire).go(f"room/{room}")
    ann.button("Show par’s line").tap()
    ann.agree("Show the line")
    ann.sees_at_once(ann.button("Restart and follow the line"))
    ann.go("play/show/1").matches()
    for part in (".arrows", ".target", ".status", ".end"):
        ann.sees_at_once(ann.find(part))
