"""Whose connection it is, and from which site."""

import pytest

from patternhall.server.base.addresses import Proxies
from tests.integration.raw import Raw, Tcp, request
from tests.integration.server import Server, command

pytestmark = pytest.mark.xdist_group("addresses")
PROXY, STRANGER = "127.0.0.2", "127.0.0.3"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    flags = f"--trusted-proxies {PROXY},10.0.0.0/8 --connections-per-address 2"
    flags += " --allowed-origins https://Games.example.org:443/,http://localhost:3000"
    flags += " --wrong-codes-per-minute 2 --new-players-per-hour 3"
    with Server(tmp_path_factory.mktemp("proxied"), flags) as server:
        yield server


def address_seen(server, source, forwarded_for):
    with Raw(server.port, {"X-Forwarded-For": forwarded_for}, source=source) as client:
        client.hello()
        return next(row["addresses"] for row in server.admin("players") if row["id"] == client.id)


def test_only_a_trusted_proxy_is_believed(proxied, server):
    assert address_seen(proxied, PROXY, "192.0.2.66, 192.0.2.1") == "192.0.2.1"
    assert address_seen(proxied, STRANGER, "192.0.2.1") == STRANGER
    assert address_seen(server, "127.0.0.1", "192.0.2.1") == "127.0.0.1"


def test_a_local_proxy_that_is_not_trusted_cannot_be_banned(serve):
    server = serve()
    address_seen(server, PROXY, "192.0.2.1")
    for subject in (PROXY, "127.0.0.0/8"):
        status, _, told = command("admin", "--data", server.data, "ban", subject)
        assert (status, "`trusted_proxies`" in told) == (1, True)
    assert len(server.logged("untrusted proxy")) == 1
    server.admin("ban", STRANGER)
    assert [row["subject"] for row in server.admin("bans")] == [STRANGER]


def test_another_sites_page_can_read_that_it_asks_too_much(serve):
    server = serve("--address-http-per-minute 1")
    server.get("/protocol.json")
    status, headers, _ = server.get("/protocol.json", Origin="https://example.org")
    assert (status, headers["Access-Control-Allow-Origin"]) == (429, "*")
    assert "Retry-After" in headers["Access-Control-Expose-Headers"]


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.66, 192.0.2.1, 10.9.9.9", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.66, unknown", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.1:5555", "192.0.2.1"),
        ("10.0.0.1", "[2001:db8::1]:5555", "2001:db8::/64"),
        ("10.0.0.1", "2001:db8:0:0:ffff::2", "2001:db8::/64"),
        ("::ffff:10.0.0.1", "::ffff:192.0.2.1", "192.0.2.1"),
        ("fe80::1%eth0", "192.0.2.1", "fe80::/64"),
    ],
)
def test_the_header_is_read_from_the_right(peer, forwarded_for, client):
    assert Proxies(["10.0.0.0/8"]).client(peer, forwarded_for) == client


def test_limits_count_the_clients_of_a_proxy_apart(proxied):
    def behind_proxy(address):
        return Raw(proxied.port, {"X-Forwarded-For": address}, source=PROXY)

    with behind_proxy("192.0.2.2") as one, behind_proxy("192.0.2.2") as two:
        one.hello(), two.hello()
        with behind_proxy("192.0.2.2") as third, behind_proxy("192.0.2.3") as other:
            assert third.close_code() == 1013
            other.hello()
    replies = []
    with proxied.enforcing("new_players_per_hour"):
        for host in range(4):
            with behind_proxy(f"2001:db8::{host}") as client:
                replies.append(client.ask("hello"))
    assert [reply.get("limit") for reply in replies] == [None, None, None, "new_players_per_hour"]


def test_guessing_at_records_is_limited_by_the_clients_address(proxied):
    def guess(address):
        with Tcp(proxied.port, PROXY) as client:
            client.write(request("/records/NOSUCHROOM", {"X-Forwarded-For": address}))
            return client.response()[0]

    with proxied.enforcing("wrong_codes_per_minute"):
        assert [guess("192.0.2.4") for _ in range(3)] == [404, 404, 429]
    assert guess("192.0.2.5") == 404


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        (None, 101),
        ("https://games.example.org", 101),
        ("http://localhost:3000", 101),
        ("http://games.example.org", 403),
        ("https://games.example.org:8443", 403),
        ("https://games.example.org.example.net", 403),
        ("http://localhost", 403),
        ("null", 403),
    ],
)
def test_allowed_origins(proxied, origin, status):
    with Raw(proxied.port, {"Origin": origin}) as client:
        assert client.status == status


@pytest.mark.parametrize("origin", ["https://example.net", "null", "chrome-extension://abcdef"])
def test_any_origin_is_allowed_by_default(server, origin):
    with Raw(server.port, {"Origin": origin}) as client:
        assert client.status == 101


def test_http_requests_are_limited_by_address(serve):
    server = serve("--workers 0 --address-http-per-minute 5")

    def get(source):
        with Tcp(server.port, source) as client:
            client.write(request("/protocol.json"))
            return client.response()[0]

    assert [get(STRANGER) for _ in range(6)] == [200] * 5 + [429]
    assert get(PROXY) == 200
