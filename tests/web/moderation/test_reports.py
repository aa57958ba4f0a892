"""Reports, blocks, look-alikes and the moderators' page, in a browser."""

from playwright.sync_api import expect

from patternhall.server.adapters.net.admin_client import ask_server
from patternhall.server.players.confusables import prototypes, skeleton
from tests.web.visitor import PHONE


def duel_with(visitor, rival):
    room = rival.create(
        "pattern-king", "duel", seats=["me", "open"], options={"turn_seconds": None}
    )
    visitor.go(f"room/{room}").find(".players").wait_for()
    return room


def test_a_report_takes_two_taps_and_a_moderator_sees_it_through(own_server, visit, dial):
    troll, volunteer = dial(own_server, name="Олег <b>"), dial(own_server, name="Mo")
    player = visit(own_server, **PHONE)
    room = duel_with(player, troll)
    player.button("Report or block Олег <b>").click()
    player.agree("Offensive name")
    player.sees("The moderators have your report")
    player.button("Report or block Олег <b>").click()
    player.agree("Block")
    player.sees("You will not be paired")
    player.go(f"player/{troll.id}").button("Unblock").wait_for()
    player.go("me").find(".entries").get_by_role("button").click()
    player.sees("You can meet")

    moderator = visit(own_server, **PHONE).signed_in_as(volunteer).go("moderate")
    moderator.sees("For moderators")
    ask_server(own_server.data, {"type": "grant", "player": volunteer.id, "role": "moderator"})
    moderator.sees(f"Offensive name in {room}", ".entries")
    moderator.link("Players").click()
    moderator.page.get_by_label("Part of a name").fill("олег")
    moderator.button("Find").click()
    moderator.link("Олег <b>").click()
    moderator.page.get_by_label("New name").fill("Oleg")
    moderator.button("Rename and lock").click()
    moderator.sees("name locked")
    assert troll.error("rename", name="Олег") == "forbidden"
    moderator.page.get_by_label("Reason").fill("rude")
    moderator.button("Ban").click()
    moderator.agree("Ban")
    assert troll.close_code() == 4003

    moderator.link("Server").click()
    moderator.page.get_by_label("Text for every page").fill("Be kind")
    moderator.button("Pin").click()
    player.sees("Pinned: Be kind")
    moderator.button("Pause").click()
    moderator.sees("Paused until")
    visit(own_server).go().sees("paused new guests", ".trouble")

    moderator.link("Bans").click()
    moderator.button("Unban").click()
    moderator.sees("Nobody is banned")
    moderator.page.get_by_label("Address or network").fill("127.0.0.0/24")
    moderator.page.get_by_label("Reason").fill("flooding")
    moderator.button("Ban").click()
    moderator.agree("Ban")
    player.sees("Your network is blocked until", ".trouble")
    player.page.reload()
    player.sees("UTC: flooding", ".trouble")
    assert "banned" not in player.find(".trouble").inner_text()
    moderator.link("Log").click()
    moderator.sees("Mo Mod renamed Oleg", ".entries")


def test_two_who_look_the_same_are_told_apart(server, visit, dial):
    real, twin = dial(server, name="Poppy"), dial(server, name="\u0420\u043e\u0440\u0440\u0443")
    visitor = visit(server).signed_in_as(real)
    room = duel_with(visitor, twin)
    for each in (real, twin):
        visitor.sees(f"#{each.id[:4]}", ".players")
    twin.ok("resign", room=room)  # Or else the next screen may name that game, and so the twin.
    visitor.go().sees("Have a code?")
    expect(visitor.find(f'a[href$="{room}"]')).to_have_count(0)
    duel_with(visitor, dial(server, name="Puppy"))
    visitor.sees("Puppy", ".players")
    assert visitor.find(".twin").count() == 0

    # Every tenth confusable, since the page has its own copy of `skeleton`.
    names = [f"a{character}" for character in sorted(prototypes())[::10] if character < "\u3000"]
    script = """async (names) => {
      const main = document.querySelector('script[type=module]').src;
      const { skeleton } = await import(new URL('ui/lookalikes.js', main));
      return names.map(skeleton);
    }"""
    assert visitor.page.evaluate(script, names) == [*map(skeleton, names)]


def test_look_alikes_are_told_apart_on_the_screen_after_a_failed_fetch(server, visit, dial):
    real, twin = dial(server, name="Poppy"), dial(server, name="\u0420\u043e\u0440\u0440\u0443")
    visitor = visit(server).signed_in_as(real)
    visitor.page.route("**/confusables.json", lambda route: route.abort())
    with visitor.page.expect_event("requestfailed", lambda it: "confusables" in it.url):
        room = duel_with(visitor, twin)
    assert visitor.find(".twin").count() == 0
    visitor.page.unroute("**/confusables.json")
    visitor.go().sees("Have a code?")
    visitor.go(f"room/{room}").sees(f"#{twin.id[:4]}", ".players")
    visitor.errors[:] = [text for text in visitor.errors if "confusables" not in text]


def test_the_hosts_link_makes_a_moderator_who_sees_the_days_figures(own_server, visit, dial):
    host = visit(own_server, **PHONE)
    rival = dial(own_server)
    rival.ok("resign", room=duel_with(host, rival))
    (link,) = ask_server(own_server.data, {"type": "link", "moderator": True})
    host.page.goto(link["url"])
    host.link("Activity").click()
    today = host.find(".activity tbody tr").first
    today.wait_for()
    assert today.locator("td").all_inner_texts() == ["1", "2", "0"]
    late = visit(own_server)
    late.page.goto(link["url"])
    late.sees("This link did not work")
