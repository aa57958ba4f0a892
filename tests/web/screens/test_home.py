"""The home page puts first what can be done now, and folds what is empty."""

from playwright.sync_api import expect

from tests.web.visitor import KING, PHONE

GAMES = ["Find Hidden Patterns", "Pattern King"]


def test_what_is_empty_is_one_line_and_a_game_to_go_on_with_comes_first(quiet, visit, dial):
    mine = dial(quiet)
    ann = visit(quiet, **PHONE).signed_in_as(mine).go()
    lacking = "open rooms, games to watch, players to challenge, recent results"
    ann.sees(lacking, ".folded")
    ann.sees("tournaments.", ".folded")
    expect(ann.find("main h2")).to_have_text(GAMES)

    play = ann.link("Daily: Play")
    before = play.bounding_box()
    dial(quiet).create(KING, "duel", public=True)
    expect(ann.find("main h2")).to_have_text([*GAMES, "Open rooms", "Players"])
    ann.sees("there are no games to watch, recent results", ".folded")
    ann.sees_at_once(ann.link("Join a room"))
    assert play.bounding_box() == before

    mine.create(KING, "high-score")
    expect(ann.find("main h2").first).to_have_text("Your unfinished games")
