"""Real games through the shipped Caddy and nginx files, over TLS, on loopback."""

import http.client
import json
import os
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import pytest

from tests.deploy.files import DEPLOY, adapted, program, run
from tests.integration.server import Server, play
from tests.support.tls import TlsWire
from tests.support.wire import eventually

pytestmark = pytest.mark.xdist_group("proxies")
PLAYERS_ADDRESS = "127.0.0.77"


class Site(NamedTuple):
    port: int
    certificate: os.PathLike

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
            return self.get("/healthz")[0] == 200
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


def caddy(folder, *servers, file="Caddyfile"):
    """With an authority of its own, which it installs nowhere."""
    port, plain_port = free_ports()
    (folder / "Caddyfile").write_text(
        "{\n admin off\n local_certs\n skip_install_trust\n auto_https disable_redirects\n"
        f" default_bind 127.0.0.1\n http_port {plain_port}\n https_port {port}\n}}\n"
        f"import {DEPLOY / file}\n"
    )
    environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    environment["DOMAIN"] = "localhost"
    environment["UPSTREAMS"] = " ".join(f"127.0.0.1:{server.port}" for server in servers)
    site = Site(port, folder / "caddy/pki/authorities/local/root.crt")
    return running(site, [program("caddy"), "run", "--config", folder / "Caddyfile"], environment)


def nginx(folder, server):
    port, plain_port = free_ports()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    request += " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
    run(program("openssl"), *request.split(), cwd=folder)
    site = adapted(
        "nginx.conf",
        {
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
    return running(Site(port, folder / "fullchain.pem"), command)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    flags = f"--config {DEPLOY / 'patternhall.toml'} --workers 1 --time-scale 100"
    with Server(tmp_path_factory.mktemp("proxied"), flags) as server:
        yield server


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_a_game_over_tls_with_the_players_own_address(proxy, server, tmp_path):
    with proxy(tmp_path, server) as site, site.connect() as player:
        room = player.hello().create(seats=["me", "ai:easy"])
        assert play(player, room)["result"]["reason"] == "finished"
        seen = {row["id"]: row["addresses"] for row in server.admin("players")}
        assert seen[player.id] == PLAYERS_ADDRESS

        assert json.loads(site.get(f"/records/{room}")[2])["room"] == room
        status, headers, page = site.get("/")
        assert (status, page) == server.get("/")[::2]
        assert headers["Strict-Transport-Security"]
        assert headers["Content-Security-Policy"]
        assert site.get("/metrics")[0] == 404


def test_the_clusters_balancer_spreads_players_and_avoids_a_draining_node(server, tmp_path):
    with (
        Server(tmp_path / "second") as second,
        caddy(tmp_path, server, second, file="Caddyfile.cluster") as site,
        ExitStack() as players,
    ):

        def lands_on_second():
            player = players.enter_context(site.connect()).hello()
            return player.id in [row["id"] for row in second.admin("players")]

        assert {lands_on_second() for _ in range(6)} == {True, False}
        players.close()
        second.admin("drain")
        eventually(lambda: all(site.get("/readyz")[0] == 200 for _ in range(12)))
        assert not any(lands_on_second() for _ in range(6))
