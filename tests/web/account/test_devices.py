"""A link brings a player to another device."""

import re

from playwright.sync_api import expect

from tests.web.relay import Relay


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


def test_a_link_outlives_being_opened_at_home_and_a_lost_reply(server, visit, dial):
    wire, former = dial(server, name="Keeper"), dial(server, name="Former")
    former.create("pattern-king", "high-score")
    link = wire.ok("link")["link"]
    visit(server).signed_in_as(wire).go(f"link/{link}").sees("signed in already", "h1")

    phone = visit(server)
    relay = Relay(phone)
    phone.go("link").page.get_by_label("Recovery code").fill(former.ok("link")["link"])
    phone.button("Sign in").click()
    phone.sees("Former", "h1")
    phone.go(f"link/{link}").sees("You become Keeper")
    relay.replies_pass = False
    phone.button("Sign in").click()
    phone.until(lambda: wire.ask("identify", code=link)["type"] == "error")
    relay.replies_pass = True
    phone.page.reload()
    phone.button("Sign in").click()
    phone.sees("Keeper", "h1")

    expect(phone.find(".spare")).to_have_text([re.compile("Former")])
    phone.button("Switch").click()
    phone.sees("Former", "h1")
