"""What Safari, Firefox and a sleeping phone need of the page, staged in Chromium."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.web.relay import Relay
from tests.web.visitor import PHONE

UNLOCK = "document.dispatchEvent(new Event('visibilitychange'))"

# Safari's rule: a context runs only once it has been resumed while a touch is being handled.
SAFARI_AUDIO = """
window.speaker = { state: 'suspended', notes: 0 };
window.AudioContext = class extends AudioContext {
  get state() { return speaker.state; }
  async resume() {
    if (['pointerup', 'click', 'keydown'].includes(window.event?.type)) speaker.state = 'running';
  }
};
OscillatorNode.prototype.start = () => speaker.notes++;
OscillatorNode.prototype.stop = () => {};
"""


@pytest.fixture
def frozen(server, visit):
    """A run on a phone whose timers stand still, and the relay that it talks through."""
    ann = visit(server, **PHONE)
    relay = Relay(ann)
    ann.page.clock.install(time=0)
    ann.page.clock.pause_at(3600)
    ann.go("play/practice")
    ann.until(lambda: ann.page.clock.run_for(20) or ann.square("H10").count())
    return ann, relay


def count(relay, type):
    return sum(message["type"] == type for message in relay.asked)


def test_no_handshake_is_tried_until_the_server_answers(frozen):
    ann, relay = frozen
    asked = []
    ann.page.route("**/healthz", lambda route: asked.append(route.fulfill(status=502)))
    relay.reconnect()
    ann.until(lambda: ann.page.clock.run_for(500) or len(asked) >= 3)
    assert count(relay, "hello") == 1

    ann.page.route("**/healthz", lambda route: route.fulfill(status=404))  # A proxy may hide it.
    ann.until(lambda: ann.page.clock.run_for(100) or count(relay, "hello") > 1)
    expect(ann.find(".trouble")).to_be_empty()
    ann.forgive_outage()


def test_an_unlocked_phone_replaces_a_dead_socket_at_once_and_keeps_a_live_one(frozen):
    ann, relay = frozen
    first, second, *_ = ann.matches()
    ann.page.evaluate(UNLOCK)
    ann.page.keyboard.type(f"{first}\n")
    ann.sees("1 found")
    ann.page.clock.run_for(2000)
    ann.page.keyboard.type(f"{second}\n")
    ann.sees("2 found")
    assert count(relay, "hello") == 1

    relay.requests_pass = False
    ann.page.evaluate(UNLOCK)
    ann.page.clock.run_for(1400)
    ann.until(lambda: count(relay, "hello") == 2)


def test_a_phone_whose_clock_stood_still_asks_for_its_game_again(frozen):
    ann, relay = frozen
    ann.page.clock.set_system_time(ann.page.evaluate("Date.now()") / 1000 + 15)
    ann.page.evaluate(UNLOCK)
    ann.page.clock.run_for(400)
    ann.until(lambda: count(relay, "watch"))


def test_an_unlocked_phone_does_not_wait_for_an_attempt_that_hangs(frozen):
    ann, relay = frozen
    hanging = []
    ann.page.route("**/healthz", lambda route: route.continue_() if hanging else hanging.append(1))
    relay.reconnect()
    ann.until(lambda: ann.page.clock.run_for(100) or hanging)
    ann.page.evaluate(UNLOCK)
    ann.until(lambda: count(relay, "hello") == 2)


def test_sound_is_started_within_a_tap_and_again_after_a_lock(server, visit):
    ann = visit(server, **PHONE)
    ann.context.add_init_script(SAFARI_AUDIO)
    square = ann.go("play/practice").matches()[0]
    assert ann.page.evaluate("speaker") == {"state": "suspended", "notes": 0}
    ann.square(square).tap()
    assert ann.page.evaluate("speaker.state") == "running"
    ann.page.evaluate("speaker.state = 'interrupted'")
    ann.square(square).tap()
    ann.until(lambda: ann.page.evaluate("speaker.notes"))
    assert ann.page.evaluate("speaker.state") == "running"


def test_what_safari_knows_only_by_a_prefix_has_it():
    sheets = (files("patternhall.server") / "web").rglob("*.css")
    css = "".join(sheet.read_text() for sheet in sheets)
    names = "user-select|text-size-adjust|backdrop-filter"
    plain = re.findall(rf" ((?:{names}): .*)", css)
    assert plain and plain == re.findall(rf" -webkit-((?:{names}): .*)", css)
