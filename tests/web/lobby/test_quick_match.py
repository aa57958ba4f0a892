"""The search for a quick match, and the signs that others wait."""

import re

from playwright.sync_api import expect

from tests.web.lobby.steps import push
from tests.web.visitor import KING, PHONE


def test_a_quick_match_changes_the_rating_and_the_leaderboard(slow_server, visit, dial):
    ann, bob = visit(slow_server).rename("Ann Quick").go(), dial(slow_server)
    ann.find(".game-card.pattern-king").get_by_role("link", name="Quick match").click()
    ann.sees("Looking for an opponent")
    bob.ok("queue", game="pattern-king")
    room = ann.room
    bob_begins = bob.until(room)["prompt"]
    if bob_begins:
        bob.act(room, "draw_goal")
    ann.sees("Move, or the game is aborted")
    ann.button("Draw face down").click()
    if not bob_begins:
        bob.prompted(room)
        bob.act(room, "draw_goal")
    ann.button("Resign").click()
    ann.agree("Resign")
    ann.sees(re.compile(r"You resigned\..*Rating [−+]?\d+"), ".result")
    assert bob.until(room, lambda update: update["result"])["result"]["reason"] == "resigned"
    ann.go("rankings/pattern-king").sees(re.compile("Ann Quick.*provisional"), ".standings .own")
    ann.go("me").sees(re.compile("1 rated game.*Provisional"))


def test_a_lone_visitor_plays_the_ai_is_asked_and_keeps_that_game(quiet, visit, dial):
    ann = visit(quiet, **PHONE).go(f"queue/{KING}")
    ann.sees("You are the only person online")
    ann.sees("No bot is waiting")
    expect(ann.page.get_by_role("checkbox")).to_have_count(0)
    bot = dial(quiet, bot=True)
    bot.ok("queue", game=KING, mixed=True)
    ann.sees("Also accept a bot, unrated (1 waiting)")
    ann.link("Play the AI meanwhile").click()
    saved = ann.room
    ann.page.reload()
    ann.sees("Looking for an opponent", ".banner.search")

    bo = dial(quiet, name="Bo")
    bo.ok("queue", game=KING)
    ann.sees("This game is kept for you", ".banner.call")
    ann.sees_at_once(ann.find(".banner.call"))
    assert bo.updates == {}
    ann.button("Play").click()
    ann.sees("Bo", ".players")
    match = ann.room
    ann.go().sees("Level 1 AI", '[aria-label="Your unfinished games"]')

    bo.ok("resign", room=match)
    ann.sees("You win", ".notices")
    ann.sees("You win", '[aria-label="Recent results"]')
    unfinished = ann.find('[aria-label="Your unfinished games"] a')
    expect(unfinished).to_have_attribute("href", f"#/room/{saved}")


def test_home_shows_who_waits_and_a_search_ends_on_every_device(quiet, visit, dial):
    ann = dial(quiet)
    laptop = visit(quiet).signed_in_as(ann).go(f"queue/{KING}")
    other = visit(quiet).go()
    other.sees("2 people online", ".online-count")
    other.sees("1 person waiting", '[aria-label="Open rooms"]')
    ann.ok("unqueue")
    laptop.sees("You are not looking for an opponent")
    other.sees("there are no open rooms", ".folded")
    ann.ok("queue", game=KING)
    laptop.go("help").sees("Looking for an opponent", ".banners")
    ann.heard.clear()
    laptop.button("Cancel").click()
    assert push(ann, "unqueued")["reason"] == "left"
    expect(laptop.find(".banner")).to_have_count(0)
