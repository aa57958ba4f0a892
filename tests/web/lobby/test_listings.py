"""The lobby lists public rooms as they change."""

from playwright.sync_api import expect

from tests.web.visitor import MARKUP


def test_the_live_lobby_labels_bots_and_shows_markup_in_a_name_as_text(slow_server, visit, dial):
    ann, bot = visit(slow_server).go("lobby"), dial(slow_server, name=MARKUP, bot=True)
    ann.sees("Lobby")
    room = bot.create("pattern-king", "duel", public=True)
    row = ann.find(f'a[href="#/room/{room}"]')
    expect(row).to_contain_text(f"{MARKUP} Bot")
    row.click()
    ann.sees(f"{MARKUP} Bot", ".players")
    expect(ann.find(".status [role=timer]")).to_be_visible()

    eve = visit(slow_server).go()
    eve.find(f'a[href="#/watch/{room}"]').click()
    eve.sees(f"{MARKUP}", ".players")
    bot.ok("resign", room=room)
    ann.sees(MARKUP, ".result")
    ann.rename("<b>Ann</b>").sees(MARKUP, ".rows")
    for visitor in (ann, eve):
        expect(visitor.find("main img, main b")).to_have_count(0)


def test_home_shows_a_game_to_watch_however_many_rooms_wait(quiet, visit, dial):
    hosts = [dial(quiet) for _ in range(2)]
    room = hosts[0].create("pattern-king", "duel", public=True)
    hosts[1].ok("join", room=room)
    for host in [dial(quiet), dial(quiet)] * 26:
        host.create("pattern-king", "duel", public=True)
    expect(visit(quiet).go().find(f'a[href="#/watch/{room}"]')).to_be_visible()
