"""A player's token outlives lost storage, lost replies and other tabs."""

import re

import msgpack
from playwright.sync_api import expect

from tests.web.account.steps import clear_storage
from tests.web.relay import Relay
from tests.web.visitor import PHONE


def test_the_cookie_outlives_the_storage_and_a_return_takes_few_requests(server, visit):
    ann = visit(server).rename("Safari").go()
    ann.sees("Have a code?")
    clear_storage(ann)
    (cookie,) = ann.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    ann.page.goto("about:blank")
    ann.go().sees("Safari", ".masthead")
    fetched = ann.page.evaluate(
        "performance.getEntriesByType('resource').filter((e) => e.transferSize).map((e) => e.name)"
    )
    assert len(fetched) <= 4, fetched
    assert ann.token == cookie["value"]

    # No new guest is made while the cookie cannot be read.
    clear_storage(ann)
    ann.page.route("**/account/cookie", lambda route: route.fulfill(status=502), times=1)
    ann.page.reload()
    ann.sees("Safari", ".masthead")
    assert "502" in ann.errors.pop()


def test_the_reply_to_replacing_a_token_may_be_lost_with_the_page(server, visit):
    ann, swallowed = visit(server), []

    def relay(page):
        far = page.connect_to_server()

        def from_server(frame):
            if msgpack.unpackb(frame).keys() == {"type", "id", "token"}:
                swallowed.append(msgpack.unpackb(frame)["token"])
            else:
                page.send(frame)

        far.on_message(from_server)

    ann.page.route_web_socket("**/ws", relay)
    ann.rename("Unlucky").button("Replace").click()
    ann.agree("Replace")
    ann.until(lambda: swallowed)
    ann.page.reload()
    ann.sees("Unlucky", "h1")
    ann.until(lambda: ann.context.cookies()[0]["value"] == swallowed[0])


def test_a_token_that_another_tab_took_up_is_not_proposed_again(server, visit):
    ann = visit(server)
    relay = Relay(ann)
    first = ann.rename("Twice").token
    other_tab = ann.context.new_page()
    other_tab.goto(server.http_url)
    expect(other_tab.locator(".masthead")).to_contain_text("Twice")
    relay.replies_pass = False
    ann.button("Replace").click()
    ann.agree("Replace")
    ann.until(lambda: ann.token != first)
    relay.reconnect()
    ann.button("Dismiss").click()
    second = ann.token
    ann.button("Replace").click()
    ann.agree("Replace")
    ann.sees("Your token is replaced")
    assert ann.token != second


def test_a_phone_that_is_signed_out_has_a_whole_button(server, visit, dial):
    wire = dial(server, name="Keeper")
    phone = visit(server, **PHONE).signed_in_as(wire).go("me")
    phone.sees("Keeper", "h1")
    wire.ok("replace_token")
    label = phone.button("Continue").locator("span").bounding_box()
    assert label["height"] < 30, "the word is broken over lines"


def test_a_start_on_an_empty_folder_loses_no_player(own_server, visit):
    ann, real = visit(own_server).rename("Veteran"), own_server.data
    token = ann.token

    def swap_folders(put_away, bring_back):
        own_server.stop()
        real.rename(real.with_name(put_away))
        if bring_back:
            real.with_name(bring_back).rename(real)
        own_server.start()

    swap_folders("real", None)
    ann.until(lambda: ann.context.cookies()[0]["value"].endswith(f".{token}"))
    expect(ann.find("h1")).to_have_text(re.compile(r"\w+ \w+ \d\d"))
    clear_storage(ann)
    swap_folders("empty", "real")
    ann.sees("Veteran", "h1")
    ann.forgive_outage()


def test_one_who_turns_out_to_have_two_players_chooses(server, visit, dial):
    ann, found = visit(server, **PHONE).rename("Stopgap"), dial(server, name="Found again")
    ann.page.evaluate(f"localStorage['patternhall.spare-tokens'] = '{found.token}'")
    ann.page.reload()
    ann.sees("also has your player Found again", ".banners")
    ann.find(".banners").get_by_role("button", name="Switch").click()
    ann.sees("Found again", "h1")
    expect(ann.find(".banner")).to_have_count(0)
