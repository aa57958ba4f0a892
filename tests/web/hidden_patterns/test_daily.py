"""The Daily through the page."""

import re

from playwright.sync_api import expect

from tests.web.players import finish_run
from tests.web.relay import Relay
from tests.web.visitor import PHONE

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def test_the_daily_says_which_attempt_counts_and_shares_that_day(server, visit, dial):
    wire = dial(server, bot=True)  # A person's time as short as this would not be listed.
    room = wire.create(mode="daily")
    wire.act(room, "end")
    finish_run(wire, room)
    ann = visit(server, **PHONE, permissions=CLIPBOARD).signed_in_as(wire)
    relay = Relay(ann)
    ann.go("daily").sees(re.compile(r"You are number \d of [1-9]"), ".today")
    before = ann.find(".today").inner_text()
    ann.page.get_by_label("Bots").check()
    ann.sees("You", ".standings .own")
    assert ann.find(".today").inner_text().split("The next")[0] == before.split("The next")[0]
    assert "with 20 s of penalties" in ann.shared()

    def as_if_days_later(message):
        if message.get("attempt"):
            message["streak"], message["attempt"]["streak"] = 9, 4

    relay.reword = as_if_days_later
    ann.go(f"room/{room}")
    assert "4 days running" in ann.shared()

    ann.go("play/daily").sees("Unranked", ".unranked")
    ann.sees_at_once(ann.find(".unranked"))

    def past_midnight(message):
        if "next_ms" in message and message["id"] in asked_for_today():
            message.update(day="2099-01-01", attempt=None)

    def asked_for_today():
        return [it["id"] for it in relay.asked if it["type"] == "daily" and not it["day"]]

    relay.reword = past_midnight
    ann.go("daily").link("Resume yesterday’s run").tap()
    ann.sees("Yesterday’s", ".attempt")
    relay.reword = as_if_days_later
    ann.button("Give up").tap()
    ann.agree("Give up")
    ann.sees("Gave up", ".result")
    rows = ann.go("me").find(".rows small")
    expect(rows).to_have_text([re.compile("unranked"), re.compile("^(?!.*unranked)")])

    def just_before_midnight(message):
        if "next_ms" in message:
            message["next_ms"] = 100

    def just_after_midnight(message):
        if "next_ms" in message:
            message.update(day="2099-01-01", attempt=None)

    relay.reword = just_before_midnight
    ann.go("daily").sees("The next board comes in 1 second")
    relay.reword = just_after_midnight
    expect(ann.link("Play the Daily")).to_be_visible()


def test_a_whole_daily_by_keyboard_gives_a_result_that_spoils_nothing(server, visit):
    ann = visit(server, permissions=["clipboard-read", "clipboard-write"]).go()
    ann.tab_to(ann.link("Daily: Play"))
    ann.finish_run()
    ann.sees("Your streak is 1 day", ".result")
    ann.tab_to(ann.button("Share"))
    ann.sees("Result copied")
    title, time, link = ann.page.evaluate("navigator.clipboard.readText()").split("\n")
    assert re.fullmatch(r"Find Hidden Patterns · \d+ \w+ \d{4}", title)
    assert re.fullmatch(r"\S+ \d+:\d\d\.\d \(no mistakes\)", time)
    assert link == f"{server.http_url}/#/daily"
    ann.tab_to(ann.link("Ranking"))
    ann.sees("on honour")
    ann.sees("The next board comes in")
