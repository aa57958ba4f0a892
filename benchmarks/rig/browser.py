"""The system's Chromium, and Caddy on loopback with the shipped Caddyfile."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.async_api import Browser, Playwright

from benchmarks.peers.earlier import ROOT
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.load.generator import PATIENCE_SECONDS, InvalidRun


def _program(*names: str) -> str:
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        raise InvalidRun(f"it needs {names[-1]}")
    return found


async def chromium(driver: Playwright) -> Browser:
    program = _program("chromium-headless-shell", "chromium-browser", "chromium")
    return await driver.chromium.launch(executable_path=program)


@contextmanager
def behind_caddy(server: PrivateServer, folder: Path) -> Iterator[str]:
    """Serve the site over HTTP/2, and give its address. Caddy installs its authority nowhere."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = (
        *("admin off", "local_certs", "skip_install_trust", "auto_https disable_redirects"),
        *("default_bind 127.0.0.1", f"https_port {port}", "servers {", "protocols h1 h2", "}"),
    )
    file = folder / "Caddyfile"
    file.write_text("\n".join(("{", *options, "}", f"import {ROOT / 'deploy/Caddyfile'}")))
    environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    environment |= {"DOMAIN": "localhost", "UPSTREAMS": f"127.0.0.1:{server.port}"}
    command = [_program("caddy"), "run", "--config", str(file)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as caddy:
        try:
            give_up_at = time.monotonic() + PATIENCE_SECONDS
            while not any(folder.glob("caddy/certificates/*/localhost/*.json")):
                if caddy.poll() is not None or time.monotonic() > give_up_at:
                    raise InvalidRun("Caddy did not start")
                time.sleep(0.1)
            time.sleep(0.5)  # It loads the certificate after it has stored it.
            yield f"https://localhost:{port}/"
        finally:
            caddy.kill()
