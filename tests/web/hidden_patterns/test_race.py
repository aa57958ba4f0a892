"""A race through the page."""

import re

from playwright.sync_api import expect

from tests.web.players import finish_run
from tests.web.visitor import PHONE

LONG_NAME = "Bartholomew Featherstonehaugh II"


def test_a_race_from_the_lobby_to_the_history(server, visit, dial):
    host, cy, mine = dial(server, name=LONG_NAME), dial(server, name="Cy"), dial(server)
    room = host.create(mode="race", seats=["me", "open", "open", "open"], public=True)
    cy.ok("join", room=room)
    cy.ok("leave", room=room)
    ann = visit(server, **PHONE).signed_in_as(mine).go("lobby")
    ann.sees(re.compile("Cy ?Away"), f'a[href="#/room/{room}"]')
    cy.ok("join", room=room)
    expect(ann.find(f'a[href="#/room/{room}"] .away')).to_have_count(0)
    ann.find(f'a[href="#/room/{room}"]').tap()
    ann.sees("You", ".seats")
    host.ok("start", room=room)

    ann.clear_target(1)
    ann.sees("Target cleared", ".status")
    ann.button("Give up").tap()
    ann.agree("Give up")
    ann.sees(re.compile(f"You gave up.*Waiting for .?{LONG_NAME}.? and .?Cy"), ".status")
    ann.sees_at_once(ann.find(".status"))
    ann.sees("Gave up", ".racers .own")
    expect(ann.find(".status .good")).to_have_count(0)
    expect(ann.page.get_by_label("Target 2", exact=True)).to_be_checked()

    finish_run(host, room)
    finish_run(cy, room)
    time = r"\d+:\d\d\.\d"
    places = [f"1st{LONG_NAME}{time}", f"2ndCy{time}", "–.*Gave up"]
    expect(ann.find(".places li")).to_have_text([re.compile(place) for place in places])
    assert ann.cut_short(".places *") == []
    ann.go("me").sees(
        re.compile(f"You gave up in a race ?against .?{LONG_NAME}.? and .?Cy"), ".rows"
    )

    late = host.create("pattern-king", "duel", seats=["me", "ai:easy"])
    ann.go(f"room/{late}").sees("It began before you came", ".watching")
    ann.sees_at_once(ann.find(".watching"))
    assert "Take a face-up goal" not in ann.find(".status").inner_text()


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
    ann.sees(re.compile(r"Move within 0:\d\d, or you are out"), ".status")
    ann.sees("Bob", ".racers")
    ann.sees_at_once(ann.find(".stage"))
    ann.button("End the race").click()
    ann.agree("End the race")
    ann.sees(re.compile("Bob.? wins"), ".result")
    expect(ann.find(".places strong").filter(has_text="Was stopped")).to_have_count(10)
    ann.sees("Gave up", ".places .own")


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
