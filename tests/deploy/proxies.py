"""Caddy and nginx on loopback, over TLS, with the shipped files."""

import http.client
import os
import re
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from typing import NamedTuple

from tests.deploy.files import DEPLOY, ROOT, adapted, program, run
from tests.support.tls import TlsWire
from tests.support.wire import eventually

PLAYERS_ADDRESS = "127.0.0.77"


class Site(NamedTuple):
    port: int
    certificate: os.PathLike
    prefix: str

    def dial(self):
        plain = socket.create_connection(("127.0.0.1", self.port), 60, (PLAYERS_ADDRESS, 0))
        return plain, ssl.create_default_context(cafile=self.certificate)

    def connect(self):
        plain, trust = self.dial()
        forged = {"X-Forwarded-For": "192.0.2.1"}
        url = f"wss://localhost:{self.port}/ws"
        return closing(TlsWire(url, sock=plain, ssl=trust, additional_headers=forged))

    def get(self, path):
        plain, trust = self.dial()
        with closing(http.client.HTTPConnection("localhost", self.port)) as connection:
            connection.sock = trust.wrap_socket(plain, server_hostname="localhost")
            connection.request("GET", path)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read()

    def is_up(self):
        try:
            return self.get(f"{self.prefix}/healthz")[0] == 200
        except OSError:
            return False


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@contextmanager
def running(site, command, environment=None):
    with subprocess.Popen(command, env=environment) as proxy:
        try:
            eventually(lambda: proxy.poll() is not None or site.is_up())
            assert proxy.poll() is None
            yield site
        finally:
            proxy.kill()


def caddy(folder, *servers, file="Caddyfile", under_a_path=False):
    """With an authority of its own, which it installs nowhere."""
    port, plain_port = free_ports()
    site = f"import {DEPLOY / file}\n"
    if under_a_path:
        site = (
            "localhost {\n"
            + from_the_manual("caddyfile").replace("8080", str(servers[0].port))
            + "}"
        )
    (folder / "Caddyfile").write_text(
        "{\n admin off\n local_certs\n skip_install_trust\n auto_https disable_redirects\n"
        f" default_bind 127.0.0.1\n http_port {plain_port}\n https_port {port}\n}}\n" + site
    )
    environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    environment["DOMAIN"] = "localhost"
    environment["UPSTREAMS"] = " ".join(f"127.0.0.1:{server.port}" for server in servers)
    site = Site(port, folder / "caddy/pki/authorities/local/root.crt", "/games" * under_a_path)
    return running(site, [program("caddy"), "run", "--config", folder / "Caddyfile"], environment)


def nginx(folder, server, under_a_path=False):
    port, plain_port = free_ports()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    request += " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
    run(program("openssl"), *request.split(), cwd=folder)
    location = "location / {\n        proxy_pass http://127.0.0.1:8080;\n"
    site = adapted(
        "nginx.conf",
        {
            location: from_the_manual("nginx") if under_a_path else location,
            "/etc/letsencrypt/live/games.example.org": folder,
            "games.example.org": "localhost",
            "127.0.0.1:8080": f"127.0.0.1:{server.port}",
            "listen [::]": "# listen [::]",
            "listen 80;": f"listen 127.0.0.1:{plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{port} ",
        },
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {scratch} {site} }}"
    )
    command = [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    return running(Site(port, folder / "fullchain.pem", "/games" * under_a_path), command)


def from_the_manual(language):
    (block,) = re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs/site.md").read_text(), re.DOTALL
    )
    return block
