"""A passkey signs a player in again."""

import pytest

from tests.integration.server import command
from tests.web.account.steps import clear_storage, named
from tests.web.conftest import serve
from tests.web.relay import Relay
from tests.web.visitor import PHONE

AUTHENTICATOR = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def with_authenticator(visitor):
    tools = visitor.context.new_cdp_session(visitor.page)
    tools.send("WebAuthn.enable")
    tools.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR})
    return visitor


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


def test_a_passkey_signs_in_while_guests_are_paused_and_at_a_new_port(own_server, visit):
    ann = with_authenticator(visit(own_server, **PHONE))
    ann.page.goto(f"{named(own_server)}/#/me")
    ann.button("Add a passkey").click()
    ann.sees("You have 1 passkey")
    name = ann.find("h1").inner_text()
    assert command("admin", "--data", own_server.data, "pause-guests")[0] == 0

    ann.page.goto("about:blank")
    own_server.stop()
    with serve(own_server.data.parent, 8) as moved:
        assert moved.http_url != own_server.http_url
        ann.page.goto(f"{named(moved)}/#/link")
        ann.sees("paused new guests", ".trouble")
        ann.button("Use a passkey").click()
        ann.sees(name, "h1")
        ann.page.goto("about:blank")
