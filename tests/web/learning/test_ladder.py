"""A result offers another level, and the home page remembers it."""

from playwright.sync_api import expect

from tests.web.visitor import KING, PHONE

PICKER = "Head to head: the AI’s level"


def resign(visitor):
    visitor.button("Resign").tap()
    visitor.agree("Resign")
    visitor.link("Replay").wait_for()


def test_two_losses_offer_the_level_below_with_the_same_options(server, visit, dial):
    player = dial(server)
    room = player.create(KING, "duel", seats=["me", "ai:normal"], options={"center": "wild"})
    ann = visit(server, **PHONE).signed_in_as(player).go(f"room/{room}")
    resign(ann)
    expect(ann.button("Play level 3")).to_have_count(0)
    ann.button("Rematch").tap()
    resign(ann)
    ann.page.reload()
    ann.button("Play level 3").tap()
    ann.sees("Level 3", ".players")
    assert ann.update["options"]["center"] == "wild"
    expect(ann.go().page.get_by_label("Duel: the AI’s level")).to_have_value("3")
    expect(ann.page.get_by_label(PICKER)).to_have_value("1")


def test_a_win_offers_the_next_level(slow_server, visit):
    ann = visit(slow_server, **PHONE).go()
    ann.page.get_by_label("Race: the AI’s level").select_option("2")
    ann.link("Race: Play the AI at level 2").tap()
    ann.finish_run()
    ann.sees("You win", ".result")
    expect(ann.button("Play level 3")).to_be_visible()
    expect(ann.go().page.get_by_label("Race: the AI’s level")).to_have_value("3")
