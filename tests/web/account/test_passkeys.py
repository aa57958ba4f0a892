"""A passkey signs a player in again."""

import pytest

from tests.integration.server import command
from tests.web.account.steps import clear_storage, named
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
