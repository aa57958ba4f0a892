"""Notifications in the browser. Its own way to a push service is replaced, so none is reached."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from patternhall.tools.harness.private_server import PrivateServer
from tests.support.push_service import Device, StandIn
from tests.support.wire import http_get
from tests.web.visitor import KING, PHONE, Visitor

SUBSCRIBING = """
if (window.PushManager) {
  const subscription = { ...%s, toJSON() { return this; } };
  PushManager.prototype.getSubscription = async () => subscription;
  PushManager.prototype.subscribe = async (options) => ((window.options = options), subscription);
}
"""
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
  document.dispatchEvent(new Event('visibilitychange'));
}"""
SHOWN = """async () => (await registration.getNotifications()).map((it) => [it.title, it.body])"""
TAP = """async () => {
  const [notification] = await registration.getNotifications();
  const waitUntil = (work) => work.catch(() => {});  // Only a real tap may focus a tab.
  dispatchEvent(Object.assign(new Event('notificationclick'), { notification, waitUntil }));
}"""


@pytest.fixture(scope="module")
def full_browser(browser):
    """The headless shell has no notifications."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with browser.browser_type.launch(executable_path=program, args=[LOOPBACK_ONLY]) as it:
        yield it


def test_from_the_offer_to_a_tap_on_a_delivered_notification(full_browser, dial, tmp_path):
    with (
        StandIn() as service,
        PrivateServer(tmp_path, ["--workers", "0", "--push-services", service.origin]) as server,
    ):
        me, friend, phone = dial(server), dial(server, name="<b>Bo"), Device(service.origin)
        ann = Visitor(full_browser, server, permissions=["notifications"], **PHONE).signed_in_as(me)
        fields = json.dumps({"endpoint": phone.endpoint, "keys": phone.keys})
        ann.context.add_init_script(SUBSCRIBING % fields)
        ann.go().sees("Have a code?")
        expect(ann.button("Notify me")).to_have_count(0)
        room, key = me.create(KING, "duel"), me.ok("push_key")["key"]
        me.close()
        ann.button("Notify me").wait_for()
        ann.button("Notify me").click()
        ann.sees("Notifications are on")
        assert ann.page.evaluate("options") == {
            "userVisibleOnly": True,
            "applicationServerKey": key,
        }

        ann.page.evaluate(SET_HIDDEN, True)
        ann.until(lambda: ann.sent[-1]["type"] == "in_view")
        friend.ok("join", room=room)
        ann.until(lambda: service.posts)
        (message,) = phone.shown(service)
        devtools, registrations = ann.context.new_cdp_session(ann.page), []
        devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda event: registrations.extend(event["registrations"]),
        )
        devtools.send("ServiceWorker.enable")
        ann.until(lambda: registrations)
        number, data = registrations[0]["registrationId"], json.dumps(message)
        delivery = {"origin": server.http_url, "registrationId": number, "data": data}
        devtools.send("ServiceWorker.deliverPushMessage", delivery)
        (worker,) = ann.context.service_workers
        ann.until(lambda: worker.evaluate(SHOWN))
        assert worker.evaluate(SHOWN) == [["<b>Bo has joined your game", message["body"]]]
        ann.go("me")
        worker.evaluate(TAP)
        expect(ann.page).to_have_url(re.compile(f"#/room/{room}$"))

        ann.page.evaluate(SET_HIDDEN, False)
        ann.go("me").page.reload()
        switch = ann.page.get_by_label("Notify me on this device")
        expect(switch).to_be_checked()
        assert ann.page.evaluate("navigator.serviceWorker.controller") is None

        def subscribed():
            bearer = {"Authorization": f"Bearer {ann.token}"}
            return phone.endpoint.encode() in http_get(f"{server.http_url}/account/data", bearer)[2]

        ann.button("Replace").click()
        ann.agree("Replace")
        ann.sees("Your token is replaced")
        ann.until(subscribed)
        switch.uncheck()
        ann.until(lambda: not subscribed())
        ann.context.close()
        assert ann.errors == []


@pytest.mark.parametrize(
    ("browser_is", "reason"),
    [
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "need HTTPS"),
        ("delete window.PushManager; navigator.standalone = false", "Add to Home Screen"),
    ],
)
def test_the_page_says_why_they_are_not_on_offer(server, visit, browser_is, reason):
    ann = visit(server)
    ann.context.add_init_script(browser_is)
    ann.go("me").sees(reason, "section[aria-label=Notifications]")
    expect(ann.page.get_by_label("Notify me on this device")).to_have_count(0)
