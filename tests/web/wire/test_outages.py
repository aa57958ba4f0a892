"""A reload, a dropped network and a restarted server all lead back to the same game."""

import signal

import pytest
from playwright.sync_api import expect

from tests.web.players import play_high_score
from tests.web.relay import Relay


def test_a_reload_and_a_dropped_network_return_to_the_game(server, visit):
    ann = visit(server).go("play/practice")
    first, second, *_ = ann.matches()
    ann.square(first).click()
    ann.sees("1 found")
    ann.page.reload()
    ann.sees("1 found")

    ann.context.set_offline(True)
    ann.saw("The connection is lost.* your clock runs on")
    ann.square(second).click()
    ann.context.set_offline(False)
    ann.sees("2 found")
    expect(ann.find(".trouble")).to_be_empty()
    ann.forgive_outage()


def test_quick_answers_count_once_each_although_a_reply_is_lost(server, visit):
    ann = visit(server)
    relay = Relay(ann)
    matches = ann.go("play/practice").matches()
    relay.replies_pass = False
    ann.clear_target(1)
    assert ann.blocks("pending") == sorted(matches)
    ann.until(relay.actions)
    relay.reconnect()

    ann.sees("Target 2 of 3")
    assert len(relay.actions()) == len(matches) + 2, "each answer, End, and one sent again"
    expect(ann.find(".penalty, .notice")).to_have_count(0)


@pytest.mark.parametrize(
    ("how", "words"),
    [
        (signal.SIGTERM, "restarting. Your games are safe"),
        (signal.SIGKILL, "The connection is lost"),
    ],
)
def test_a_game_goes_on_by_itself_after_a_server_restart(own_server, visit, dial, how, words):
    wire = dial(own_server)
    room, _ = play_high_score(wire, 0)
    ann = visit(own_server).signed_in_as(wire).go(f"room/{room}")
    ann.place()
    own_server.stop(how)
    ann.sees(words, ".trouble")
    ann.cell(9).click()
    ann.page.keyboard.type("1p")
    own_server.start()

    expect(ann.find(".placed")).to_have_count(2)
    expect(ann.find(".trouble")).to_be_empty()
    ann.place()
    ann.forgive_outage()


KNOWS_OF_THE_CLOCK = """async () => {
  const main = document.querySelector("script[type=module]").src;
  return (await import(new URL("wire/connection.js", main))).connection.hurried;
}"""
NOTE_RETRIES = """() => {
  const set = setTimeout;
  window.retriesMs = [];
  window.setTimeout = (call, ms) => (call.name === "connect" && retriesMs.push(ms), set(call, ms));
}"""


def test_after_a_restart_a_game_with_a_clock_hurries_back_and_waits(own_server, visit, dial):
    bob = dial(own_server)
    room = bob.create("pattern-king", "duel", options={"turn_seconds": 600})
    ann = visit(own_server).go("play/practice")
    ann.matches()
    ann.go(f"room/{room}").find(".offer").wait_for()
    ann.until(lambda: ann.page.evaluate(KNOWS_OF_THE_CLOCK))
    ann.page.evaluate(NOTE_RETRIES)
    own_server.stop()
    ann.sees("restarting. Your games are safe", ".trouble")
    ann.until(lambda: ann.page.evaluate("retriesMs.length > 3"))
    assert max(ann.page.evaluate("retriesMs")) <= 1250
    own_server.start()
    ann.saw("Waiting for everyone to return")
    dial(own_server, token=bob.token).ok("join", room=room)
    ann.sees("turn", ".status h2")
    expect(ann.find(".away")).to_have_count(0)
    ann.forgive_outage()


def test_h19_a_restart_covers_the_board_of_a_run_until_its_clock_runs(own_server, visit):
    ann = visit(own_server).go("play/daily")
    first, second, *_ = ann.matches()
    ann.square(first).click()
    ann.sees("1 found")
    own_server.stop()
    ann.sees("Your clock has stopped", ".stage")
    assert ann.blocks("side-0") == []
    own_server.start()
    expect(ann.find(".countdown")).to_have_count(0)
    ann.square(second).click()
    ann.sees("2 found")
    ann.forgive_outage()


def test_a_server_that_has_forgotten_us_makes_a_new_guest(server, visit):
    ann = visit(server).go()
    ann.until(lambda: ann.token and ann.context.cookies())
    ann.context.clear_cookies()
    ann.page.evaluate("localStorage['patternhall.token'] = 'from-another-server'")
    ann.page.reload()
    ann.sees("you are a new guest", ".notices")
    ann.link("Practice: Play").click()
    ann.sees("Target 1 of 3")
