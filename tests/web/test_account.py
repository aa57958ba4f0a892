"""Nobody loses their player, and the site is the host's own."""

import json
from pathlib import Path

import msgpack
import pytest
from playwright.sync_api import expect

from patternhall.tools.harness.launcher import free_port
from patternhall.tools.harness.private_server import PrivateServer
from tests.deploy.proxies import caddy, nginx
from tests.integration.server import command
from tests.web.relay import Relay
from tests.web.visitor import PHONE

MARKUP = "<img src=x onerror=alert(1)>"
AUTHENTICATOR = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def named(server):
    """Passkeys need a host name."""
    return server.http_url.replace("127.0.0.1", "localhost")


def with_authenticator(visitor):
    tools = visitor.context.new_cdp_session(visitor.page)
    tools.send("WebAuthn.enable")
    tools.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR})
    return visitor


def clear_storage(visitor):
    visitor.until(visitor.context.cookies)
    visitor.page.evaluate("localStorage.clear()")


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


def test_a_passkey_brings_a_player_back_until_the_token_is_replaced(server, visit):
    ann = with_authenticator(visit(server))
    ann.page.goto(f"{named(server)}/#/me")
    ann.button("Add a passkey").click()
    ann.sees("You have 1 passkey")
    name, token = ann.find("h1").inner_text(), ann.token

    clear_storage(ann)
    ann.context.clear_cookies()
    ann.page.reload()
    ann.until(lambda: ann.token)
    ann.link("Been here before?").click()
    ann.button("Use a passkey").click()
    ann.sees("You have 1 passkey")
    assert ann.find("h1").inner_text() == name and ann.token != token

    ann.button("Replace").click()
    ann.sees("passkeys, recovery code", "dialog")
    ann.agree("Replace")
    ann.sees("Sign in on any device")
    ann.link("Sign in").click()
    ann.button("Use a passkey").click()
    ann.sees("That passkey no longer works")


def test_a_code_is_offered_once_there_is_something_to_lose_and_signs_in(server, visit, dial):
    wire = dial(server, name="Keeper")
    laptop, phone = visit(server).signed_in_as(wire).go(), visit(server).go("link")
    laptop.sees("Have a code?")
    expect(laptop.find("main .busy")).to_have_count(0)
    assert "account" not in [message["type"] for message in laptop.sent]
    wire.create("pattern-king", "high-score")
    laptop.page.reload()
    laptop.sees("Keep your saved game")
    laptop.button("Get a code").click()
    code = laptop.find(".invitation .code").inner_text()

    phone.page.get_by_label("Recovery code").fill(code.lower())
    phone.button("Sign in").click()
    phone.sees("Keeper", "h1")
    wire.ok("rename", name="Renamed")
    phone.sees("Renamed", ".masthead")
    with phone.page.expect_download() as download:
        phone.button("Download").click()
    data = json.loads(Path(download.value.path()).read_text())
    assert (data["player"][0]["name"], len(data["games"])) == ("Renamed", 1)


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


@pytest.mark.parametrize(
    ("lost", "told"),
    [("requests_pass", "please try again"), ("replies_pass", "You have 1 passkey")],
)
def test_a_break_while_a_passkey_is_added_is_told_truly(server, visit, lost, told):
    ann = with_authenticator(visit(server))
    relay = Relay(ann)
    ann.page.goto(f"{named(server)}/#/me")

    def lose_what_follows(message):
        if "challenge" in message:
            relay.requests_pass = lost != "requests_pass"
        elif relay.asked[-1]["type"] == "add_passkey":
            relay.replies_pass = False

    relay.reword = lose_what_follows
    ann.button("Add a passkey").click()
    ann.until(lambda: relay.asked[-1]["type"] == "add_passkey" and not getattr(relay, lost))
    relay.reword = lambda message: None
    relay.reconnect()
    ann.sees(told)


def test_a_passkey_says_why_it_must_wait_and_a_code_need_not(own_server, visit, dial):
    wire, phone = dial(own_server, name="Keeper"), visit(own_server, **PHONE)
    phone.signed_in_as(wire).page.goto(f"{named(own_server)}/#/link")
    phone.sees("Keeper", "main")
    wire.ok("replace_token")
    phone.sees("signed out", ".trouble")
    phone.button("Use a passkey").click()
    phone.sees("Choose Continue first", ".notices")

    assert command("admin", "--data", own_server.data, "pause-guests")[0] == 0
    laptop = visit(own_server)
    laptop.page.goto(f"{named(own_server)}/#/link")
    laptop.sees("paused new guests", ".trouble")
    laptop.button("Use a passkey").click()
    laptop.sees("or use a code", ".notices")
    laptop.page.get_by_label("Recovery code").fill(wire.ok("recovery_code")["code"])
    laptop.button("Sign in").click()
    laptop.sees("Keeper", "h1")


def test_a_phone_that_is_signed_out_has_a_whole_button(server, visit, dial):
    wire = dial(server, name="Keeper")
    phone = visit(server, **PHONE).signed_in_as(wire).go("me")
    phone.sees("Keeper", "h1")
    wire.ok("replace_token")
    label = phone.button("Continue").locator("span").bounding_box()
    assert label["height"] < 30, "the word is broken over lines"


def test_the_box_for_a_code_takes_the_saved_file_and_explains_a_slip(server, visit, dial):
    ann = visit(server).signed_in_as(dial(server, name="Keeper")).go("me")
    ann.button("Get a code").click()
    with ann.page.expect_download() as download:
        ann.button("Save as a file").click()
    phone = visit(server).go("link")
    box = phone.page.get_by_label("Recovery code")
    box.fill("no code " * 50)
    box.press("Enter")
    phone.sees("Check it", ".notices")
    box.fill(Path(download.value.path()).read_text())
    box.press("Enter")
    phone.sees("Keeper", "h1")


def test_signing_in_reaches_the_browsers_other_tabs(server, visit, dial):
    ann = visit(server).rename("Stopgap")
    other_tab = ann.context.new_page()
    other_tab.goto(f"{server.http_url}/#/link/{dial(server, name='Keeper').ok('link')['link']}")
    other_tab.get_by_role("button", name="Sign in").click()
    expect(other_tab.locator("h1")).to_contain_text("Keeper")
    ann.sees("Keeper", "h1")


def test_the_hosts_words_are_text_and_reach_the_banned_and_the_misdirected(visit, tmp_path):
    (tmp_path / "about.txt").write_text(f"First {MARKUP}\n\nSecond")
    flags = ["--workers", "0", "--site-about", str(tmp_path / "about.txt")]
    for setting in ("name", "welcome", "contact"):
        flags += [f"--site-{setting}", f"{setting} {MARKUP}"]
    port = free_port()
    flags += ["--port", str(port), "--allowed-origins", f"http://127.0.0.1:{port}"]
    with PrivateServer(tmp_path / "server", flags) as server:
        ann = visit(server, **PHONE).go()
        ann.sees(f"welcome {MARKUP}", "main")
        ann.sees(f"contact {MARKUP}", ".site-footer")
        expect(ann.page).to_have_title(f"name {MARKUP}")
        ann.until(lambda: ann.token)

        assert command("admin", "--data", server.data, "ban", "127.0.0.1")[0] == 0
        ann.sees(f"contact {MARKUP}", ".trouble")
        assert ann.page.evaluate("document.documentElement.scrollWidth") <= 360
        about = ann.find(".trouble").get_by_role("link", name="About")
        expect(about).to_be_in_viewport(ratio=1)
        about.click()
        ann.sees(f"First {MARKUP}", "main")
        ann.sees("A finished game is kept for 365 days", "main")

        ann.page.goto(named(server))
        ann.sees(f"must add that to allowed_origins, which has {server.http_url}", ".trouble")
        ann.page.close()
        ann.forgive_outage()


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_the_site_works_under_a_path_as_the_manual_sets_it_up(server, visit, proxy, tmp_path):
    with proxy(tmp_path, server, under_a_path=True) as site:
        root = f"https://localhost:{site.port}/games"
        ann = visit(server, ignore_https_errors=True)
        ann.page.goto(f"{root}#/play/duel")
        link = ann.find(".invitation .selectable").inner_text()
        assert link == f"{root}/r/{ann.room}"
        room, token = ann.room, ann.token
        clear_storage(ann)
        (cookie,) = ann.context.cookies()
        assert (cookie["path"], cookie["secure"]) == ("/games/account", True)
        ann.page.goto(link)
        ann.sees(link, ".invitation")
        assert (ann.page.url, ann.token) == (f"{root}/#/room/{room}", token)
        app = ann.context.new_cdp_session(ann.page).send("Page.getAppManifest")
        assert (app["errors"], app["manifest"]["startUrl"]) == ([], f"{root}/")
        ann.page.close()
