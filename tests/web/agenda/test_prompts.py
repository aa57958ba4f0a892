"""A player is told of whatever concerns them, on any screen, tab and device."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from patternhall.server.adapters.net.admin_client import ask_server
from tests.web.players import finish_run
from tests.web.test_accessibility import AXE, check
from tests.web.visitor import KING, PHONE

PLAN = {"game": KING, "format": "swiss", "options": {"turn_seconds": 600}, "listed": False}


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def test_a_game_that_starts_opens_from_the_foot_of_any_page(quiet, visit, dial):
    bo = dial(quiet, name="Bo")
    ann = visit(quiet, **PHONE).go(f"player/{bo.id}")
    ann.button("Send the challenge").tap()
    room = ann.room
    ann.link("How to play").tap()
    ann.sees("Find the target")
    ann.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    bo.ok("join", room=room)
    ann.sees_at_once(ann.find(".players"))
    assert ann.room == room
    bo.ok("resign", room=room)


def test_an_entrant_is_warned_then_prompted_in_practice_and_then_taken_there(quiet, visit, dial):
    me, bo = dial(quiet), dial(quiet, name="Bo")
    plan = {**PLAN, "title": "Friday", "starts_at": in_seconds(900)}
    later = bo.ok("create_tournament", **plan)["tournament"]
    me.ok("enter", tournament=later)
    ann = visit(quiet, **PHONE).signed_in_as(me)
    ann.context.add_init_script(path=AXE)
    ann.go("play/daily").sees(re.compile("Friday. starts in 15 minutes"), "dialog")
    ann.agree("Cancel")
    ann.link("Practice: Play").tap()
    practice = ann.room
    assert me.ok("daily")["attempt"] is None
    expect(ann.find(".banner")).to_have_count(0)

    code = bo.ok("create_tournament", **{**plan, "starts_at": in_seconds(59)})["tournament"]
    for entrant in (me, bo):
        entrant.ok("enter", tournament=code)
    ann.sees(re.compile(r"Friday is about to start.*0:\d\d"), ".banner.call")
    expect(ann.page).to_have_title(re.compile("^● Starting soon"))
    bo.ok("start_tournament", tournament=code)
    ann.sees(re.compile(r"Duel against .Bo.*\d:\d\d"), ".banner.call")
    ann.sees_at_once(ann.find(".banner.call"))
    check(ann)
    assert ann.room == practice

    ann.finish_run()
    ann.sees("Bo", ".players")
    ann.sees("Practice is over", ".notices")
    for each in (code, later):
        bo.ok("end_tournament", tournament=each)


def test_news_goes_to_every_device_and_clears_on_all(quiet, visit, dial):
    me, bo = dial(quiet), dial(quiet, name="Bo")
    phone = visit(quiet, **PHONE).signed_in_as(me).go("help")
    laptop = visit(quiet).signed_in_as(me).go("rankings")

    def both_hear(words):
        for device in (phone, laptop):
            device.sees(re.compile(words), ".banner.news")
        phone.button("Dismiss the news").tap()
        expect(laptop.find(".banner.news")).to_have_count(0)

    bo.ok("decline", room=me.ok("challenge", player=bo.id, game=KING)["room"])
    both_hear("Bo. declined")
    offer = bo.ok("challenge", player=me.id, game=KING)["room"]
    for device in (phone, laptop):
        device.sees("Bo challenges you", ".banner.call")
    bo.ok("resign", room=offer)
    both_hear("Bo. withdrew")

    first, second = (bo.ok("create_tournament", title=it, **PLAN)["tournament"] for it in "AB")
    for code in (first, second):
        me.ok("enter", tournament=code)
    bo.ok("remove_entrant", tournament=first, player=me.id)
    both_hear("removed you from .A")
    bo.ok("end_tournament", tournament=second)
    both_hear("B. was called off")
    ask_server(quiet.data, {"type": "rename", "player": me.id, "name": "Polite"})
    both_hear("A moderator changed your name. You are now .Polite")

    race = me.create("hidden-patterns", "race")
    bo.ok("join", room=race)
    finish_run(me, race)
    for device in (phone, laptop):
        assert device.room == race
        device.go().sees("others are still racing")
    bo.ok("resign", room=race)
    both_hear("Race against .Bo. is over. You win")
