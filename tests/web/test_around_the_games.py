"""Everything around the games: finding one, who you are, and getting about."""

import re
import subprocess
import sys

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_first_load_is_under_150_kb_and_all_our_own(server, visit):
    ann = visit(server).go()
    ann.sees("Have a code?")
    loads = ann.page.evaluate(
        """['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type))
        .map((entry) => [entry.name, entry.transferSize])"""
    )
    total = sum(size for _, size in loads)
    print(f"first load: {total} bytes in {len(loads)} requests")
    assert all(name.startswith(server.http_url) for name, _ in loads)
    assert 20_000 < total < 150_000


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
    ann.sees(re.compile(r"You resigned\. Rating [−+]?\d+"), ".result")
    assert bob.until(room, lambda update: update["result"])["result"]["reason"] == "resigned"
    ann.go("rankings/pattern-king").sees(re.compile("Ann Quick.*provisional"), ".standings .own")
    ann.go("me").sees(re.compile("1 rated game.*Provisional"))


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


def test_a_player_moves_to_another_device_replaces_the_token_and_is_deleted(server, visit):
    laptop, phone = visit(server).rename("Traveller"), visit(server)
    laptop.button("Get a link").click()
    link = laptop.find(".invitation .selectable").inner_text()
    phone.go("link").page.get_by_label("Recovery code or link").fill(link)
    phone.button("Sign in").click()
    phone.sees("Traveller", "h1")
    laptop.sees("The other device is signed in", ".notices")
    expect(laptop.find(".invitation")).to_have_count(0)

    leaked = laptop.token
    laptop.button("Replace").click()
    laptop.agree("Replace")
    phone.sees("You were signed out", ".trouble")
    laptop.sees("Your token is replaced")
    assert laptop.token != leaked
    laptop.page.reload()
    laptop.sees("Traveller", "h1")

    laptop.button("Delete").click()
    laptop.agree("Delete")
    laptop.sees("Have a code?")
    expect(laptop.find('.masthead [href="#/me"]')).to_have_text(re.compile(r"\w+ \w+ \d\d"))


def test_a_device_link_leaves_the_page_when_it_expires(server, visit):
    ann = visit(server)
    ann.page.clock.install()
    ann.go("me").button("Get a link").click()
    ann.sees("within 10 minutes", ".invitation")
    ann.page.clock.fast_forward("09:00")
    expect(ann.find(".invitation")).to_have_count(1)
    ann.page.clock.fast_forward("01:00")
    ann.sees("The link has expired", ".notices")
    expect(ann.find(".invitation")).to_have_count(0)


def test_the_hosts_announcement_is_shown_as_text(server, visit):
    ann = visit(server).go("me")
    ann.sees("Daily streak")
    admin = [sys.executable, "-m", "patternhall.cli", "admin", "--data", server.data]
    subprocess.run([*admin, "announce", MARKUP], check=True, capture_output=True)
    ann.sees(f"From the host: {MARKUP}", ".banners")
    ann.button("Dismiss the announcement").click()
    expect(ann.find(".banner")).to_have_count(0)
