"""Addresses, the back button, and the way back to a live game."""

import re

from playwright.sync_api import expect


def test_a_live_game_stays_followed_from_other_pages_and_calls_you_back(slow_server, visit, dial):
    bob = dial(slow_server)
    room = bob.create("pattern-king", "duel", options={"turn_seconds": 600})
    ann = visit(slow_server)
    ann.context.add_init_script(
        "window.tones = 0; OscillatorNode.prototype.start = () => tones++;"
        "OscillatorNode.prototype.stop = () => {};"
    )
    ann.go(f"room/{room}").sees("goals")

    def hand_the_turn_to_ann():
        bob.act(room, "draw_goal")
        expect(ann.page).to_have_title(re.compile("^● Your turn"))

    def hand_the_turn_to_bob():
        ann.button("Draw face down").click()
        expect(ann.page).not_to_have_title(re.compile("Your turn"))

    if ann.update["prompt"]:
        hand_the_turn_to_bob()
    ann.link("How to play").click()
    ann.sees("Symbols")
    hand_the_turn_to_ann()
    ann.sees("Your turn: Duel", ".banners")
    assert ann.page.evaluate("tones") > 0
    assert "leave" not in [message["type"] for message in ann.sent]

    ann.page.go_back()
    ann.button("Mute").click()
    hand_the_turn_to_bob()
    ann.page.evaluate("tones = 0")
    hand_the_turn_to_ann()
    assert ann.page.evaluate("tones") == 0

    ann.go().page.reload()
    ann.find(".banner.urgent").click()
    assert ann.room == room


def test_back_skips_the_quickstart_and_errors_are_in_plain_words(server, visit):
    ann = visit(server).go()
    ann.link("High Score: Play").click()
    ann.sees("Choose goal 1")
    ann.page.go_back()
    ann.sees("Your unfinished games")
    ann.go("room/NOSUCHROOM").sees("There is no such room")
    ann.go("play/duel/impossible").sees("The game could not start")
    for route in ("nowhere", "constructor", "%E0%A4%A"):
        ann.go(route).sees("Nothing here")
    ann.go("link/WRONG").button("Sign in").click()
    ann.sees("That code is wrong", ".notices")
    ann.go("me").sees("Daily streak")
    ann.page.get_by_label("Your name").fill("x" * 99)
    ann.button("Rename").click()
    ann.sees("use at most", ".notices")


def test_quick_changes_of_address_open_only_the_last(server, visit):
    ann = visit(server).go()
    ann.until(lambda: ann.token)
    ann.page.evaluate("for (const to of ['help', 'lobby', 'play/race']) location.hash = `#/${to}`")
    ann.sees("Waiting for racers")
    assert [message["type"] for message in ann.sent].count("create") == 1
