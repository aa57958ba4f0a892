"""An aborted game (R5), and a race that waits for nobody (R6)."""

import re

from tests.web.players import finish_run


def test_r5_the_page_says_that_a_game_was_aborted(server, visit, dial):
    ann, bob = visit(server).go(), dial(server)
    room = bob.create("pattern-king", "duel", public=True, options={"turn_seconds": 10})
    ann.go(f"room/{room}")
    ann.sees(re.compile("Aborted.*A player never moved"), ".result")


def test_r6_a_crowded_race_warns_the_idle_and_its_creator_can_end_it(server, visit, dial):
    host, bob = dial(server), dial(server, name="Bob")
    room = host.create("hidden-patterns", "race", seats=["me", *["open"] * 11])
    ann = visit(server, viewport={"width": 375, "height": 667}).signed_in_as(host)
    ann.go(f"room/{room}").sees("Waiting for racers")
    for racer in [*(dial(server) for _ in range(10)), bob]:
        racer.ok("join", room=room)
    ann.sees("11 searching", ".racers")
    assert ann.button("End the race").count() == 0
    finish_run(bob, room)
    ann.sees(re.compile(r"Move within 0:\d\d, or you give up"), ".status")
    ann.sees("Bob", ".racers")
    ann.sees_at_once(ann.find(".stage"))
    ann.button("End the race").click()
    ann.agree("End the race")
    ann.sees(re.compile("Bob.? wins"), ".result")
