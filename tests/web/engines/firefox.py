"""Headless Firefox, over WebDriver BiDi."""

import itertools
import json
from base64 import b64decode
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.wire import PATIENCE_SECONDS
from tests.web.engines.processes import dead_end, running, said

OFFLINE = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.blockedURIs.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "browser.search.update": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    # What is left goes to the dead end. Loopback is never sent through a proxy.
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
}
LIGHT = {"dom.ipc.processPrelaunch.enabled": False, "ui.prefersReducedMotion": 1}


class Firefox:
    program = "firefox-esr"
    narrowest = 360

    @classmethod
    @contextmanager
    def launch(cls, home):
        with dead_end() as port:
            proxy = {"network.proxy.http_port": port, "network.proxy.ssl_port": port}
            settings = (OFFLINE | LIGHT | proxy).items()
            lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings)
            (home / "user.js").write_text("".join(lines))
            command = [cls.program, "--headless", "--no-remote", "--profile", str(home)]
            command += ["--remote-debugging-port", "0", "about:blank"]
            switches = {"MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
            with running(command, home, **switches) as log:
                url = said(log, r"listening on (\S+)\n")
                options = {"open_timeout": PATIENCE_SECONDS, "ping_interval": None}
                with connect(f"{url}/session", proxy=None, max_size=None, **options) as socket:
                    yield cls(socket)

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def load(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._tab, wait="complete")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def evaluate(self, expression):
        outcome = self._ask(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def perform(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])

    def screenshot(self):
        return b64decode(self._ask("browsingContext.captureScreenshot", context=self._tab)["data"])
