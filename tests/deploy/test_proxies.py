"""Real games through the shipped Caddy and nginx files, over TLS, on loopback."""

import json
from contextlib import ExitStack

import pytest

from tests.deploy.files import DEPLOY
from tests.deploy.proxies import PLAYERS_ADDRESS, caddy, nginx
from tests.integration.server import Server, play
from tests.support.wire import eventually

pytestmark = pytest.mark.xdist_group("proxies")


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
