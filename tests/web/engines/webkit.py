"""WebKitGTK, which has Safari's engine, on a display of its own and over WebDriver."""

import http.client
import json
import socket
from base64 import b64decode
from contextlib import contextmanager

from patternhall.tools.harness.launcher import free_port
from tests.support.wire import PATIENCE_SECONDS, eventually
from tests.web.engines.processes import dead_end, running, said

XVFB = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1600x24"]
ENVIRONMENT = {"LIBGL_ALWAYS_SOFTWARE": "1", "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
AFTER_A_FRAME = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class WebKit:
    program = "WebKitWebDriver"
    narrowest = 447
    """Its toolbar needs this much."""

    @classmethod
    @contextmanager
    def launch(cls, home):
        settings = home / ".config/gtk-3.0/settings.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text("[Settings]\ngtk-enable-animations=false\n")  # For reduced motion.
        with dead_end() as proxy, running(XVFB, home) as screen:
            display = ":" + said(screen, r"^(\d+)\n")
            port = free_port()
            command = ["dbus-run-session", cls.program, f"--port={port}", "--host=127.0.0.1"]
            with running(command, home, DISPLAY=display, **ENVIRONMENT):
                eventually(lambda: listens(port))
                yield cls(port, f"127.0.0.1:{proxy}")

    def __init__(self, port, proxy):
        self._port, self._session = port, "/session"
        proxies = {"httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
        wanted = {"alwaysMatch": {"proxy": {"proxyType": "manual", **proxies}}}
        self._session += "/" + self._ask("", {"capabilities": wanted})["sessionId"]
        self._toolbar = self._ask("/window/rect")["height"] - self.evaluate("innerHeight")

    def _ask(self, path, body=None):
        driver = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_SECONDS)
        try:
            if body is None:
                driver.request("GET", self._session + path)
            else:
                driver.request("POST", self._session + path, json.dumps(body))
            reply = driver.getresponse()
            value = json.load(reply)["value"]
        finally:
            driver.close()
        assert reply.status == 200, value
        return value

    def load(self, url):
        self._ask("/url", {"url": url})

    def reload(self):
        self._ask("/refresh", {})

    def resize(self, width, height):
        self._ask("/window/rect", {"width": width, "height": height + self._toolbar})
        eventually(lambda: self.evaluate("innerWidth") == width)
        # The layout may follow only with the next frame.
        self._ask("/execute/async", {"script": AFTER_A_FRAME, "args": []})

    def evaluate(self, expression):
        return self._ask("/execute/sync", {"script": f"return ({expression})", "args": []})

    def perform(self, source):
        self._ask("/actions", {"actions": [source]})

    def screenshot(self):
        return b64decode(self._ask("/screenshot"))
