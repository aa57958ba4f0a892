"""What comes before a player's first request: connecting, HTTP, the handshake and hello."""

import json
import resource
import select
import signal
from contextlib import ExitStack

import pytest

from tests.integration.raw import UPGRADE, Raw, Tcp, request
from tests.integration.server import Server
from tests.support.wire import eventually

pytestmark = pytest.mark.xdist_group("door")


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    flags = "--handshake-seconds 1 --hello-seconds 1"
    with Server(tmp_path_factory.mktemp("impatient"), flags) as server:
        yield server


def drip(client):
    """Send a byte of a header now and then, until the server has something to say."""
    for _ in range(300):
        if select.select([client.socket], [], [], 0.1)[0]:
            return client.response()
        client.write(b"x")
    pytest.fail("the server would wait for ever")


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(b"GET /", id="path"),
        pytest.param(b"GET /ws HTTP/1.1\r\nX-Slow: ", id="header"),
        pytest.param(request("/", {"Content-Length": 4000}, "POST"), id="body"),
    ],
)
def test_dripping_a_request_wins_no_time(impatient, start):
    with impatient.enforcing("handshake_seconds"), Tcp(impatient.port) as client:
        client.write(start)
        status, body = drip(client)
    assert status == 408
    assert b"handshake_seconds = 1" in body


def test_nor_does_hiding_it_behind_a_good_request(impatient):
    with Tcp(impatient.port) as client:
        client.write(request("/healthz") + b"GET /ws HTTP/1.1\r\nX-Slow: ")
        assert client.response()[0] == 200
        assert drip(client)[0] == 408


def test_silence_is_timed_out_at_each_step(impatient):
    with Tcp(impatient.port) as mute, impatient.enforcing("hello_seconds"):
        nameless = impatient.connect()
        nameless.send("hello", token="wrong")
        assert nameless.close_code() == 1008
        assert mute.response()[0] == 408


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(request("/", {"Content-Length": 4097}, "POST"), id="declared"),
        pytest.param(request("/", {"Content-Length": "9" * 5000}), id="endless"),
        pytest.param(request("/ws", UPGRADE | {"Content-Length": 10**12}), id="in a handshake"),
        pytest.param(
            request("/", {"Transfer-Encoding": "chunked"}, "POST") + b"2000\r\n" + bytes(8192),
            id="chunked",
        ),
    ],
)
def test_a_large_body_gets_413(server, sent):
    with Tcp(server.port) as client, server.enforcing("http_body_bytes"):
        client.write(sent)
        assert client.response()[0] == 413


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(b"\x16\x03\x01\x02\x00\x01\r\n\r\n", id="TLS"),
        pytest.param(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", id="HTTP/2"),
        pytest.param(request("/\xff"), id="path"),
        pytest.param(request("/", {"X-Long": "x" * 20_000}), id="long header"),
        pytest.param(request("/", {f"X-{n}": "" for n in range(600)}), id="many headers"),
        pytest.param(request("/", {"Content-Length": "-1"}), id="negative length"),
        pytest.param(request("/", {"Transfer-Encoding": "chunked"}) + b"zz\r\n", id="bad chunk"),
        pytest.param(request("/ws"), id="no upgrade"),
    ],
)
def test_bad_http_gets_400(server, sent):
    with Tcp(server.port) as client:
        client.write(sent)
        assert client.response()[0] in (400, None)
    assert server.get("/healthz")[0] == 200


@pytest.mark.parametrize(
    "header",
    [
        *UPGRADE,
        *("Origin", "Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions", "X-Forwarded-For"),
        *("Cookie", "If-None-Match", "Accept-Encoding", "Authorization", "Content-Type"),
    ],
)
def test_no_header_can_upset_the_server(server, header):
    odd = [None, "", "\xff\x85\xb2", "a:b:c", "http://[", "http://a:99999", ",;=,", "9" * 5000]
    for value in [*odd, "a:\xb2", "a\x85b: c", "a\x0bb"]:
        for path in ("/ws", "/ws?redirect=/a&after=x&%ff=[", "/protocol.json", "/records/%ff%00"):
            with Tcp(server.port, source="127.0.0.9") as client:
                client.write(request(path, UPGRADE | {header: value}))
                assert client.response()[0] in (101, 200, 400, 404, 426, 429), (path, value)


def test_a_client_that_asks_for_files_and_never_reads_is_not_served_without_end(server):
    with Tcp(server.port, receive_buffer=2048) as client, server.enforcing("send_buffer_bytes"):
        client.write(request("/protocol.json") * 1000)


def test_a_connection_serves_one_request_after_another(server):
    with Tcp(server.port) as client:
        for path in ("/protocol.json", "/healthz", "/protocol.json"):
            client.write(request(path))
            assert client.response()[0] == 200
        client.write(request("/ws", UPGRADE))
        assert client.response()[0] == 101


def test_the_subprotocol_is_ours_or_none(server):
    assert server.connect(subprotocols=["x", "patternhall.v1"]).socket.subprotocol
    assert server.connect().socket.subprotocol is None
    with Raw(server.port, {"Sec-WebSocket-Protocol": "patternhall.v2"}) as client:
        assert client.status == 400


def test_connections_are_bounded_by_address_and_in_all(serve):
    server = serve("--connections 3 --connections-per-address 2 --handshake-seconds 99")

    def turned_away(source, limit):
        with server.enforcing(limit), Raw(server.port, source=source) as client:
            assert client.receive()["limit"] == limit
            assert client.close_code() == 1013

    first, _ = server.guest(), server.guest()
    turned_away("127.0.0.1", "connections_per_address")
    with Raw(server.port, source="127.0.0.2") as third:
        third.hello()
        turned_away("127.0.0.3", "connections")
    first.close()
    eventually(lambda: server.metric("connections") == 1)
    server.guest()

    with ExitStack() as idle:
        for _ in range(2 * 7 + 16):
            idle.enter_context(Tcp(server.port, source="127.0.0.4"))
        with server.enforcing("connections_per_address"), Tcp(server.port, "127.0.0.4") as extra:
            assert extra.response()[0] == 429
        assert server.get("/healthz")[0] == 200


def test_sockets_never_use_up_the_descriptors(serve, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 400))"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = serve("--unlimited --handshake-seconds 99")
    assert resource.prlimit(server.pid, resource.RLIMIT_NOFILE) == (400, 400)
    assert server.metric("connections_limit") == 16
    player = server.guest()
    with ExitStack() as idle, server.enforcing("connections"):
        clients = [idle.enter_context(Tcp(server.port)) for _ in range(500)]
        assert clients[-1].response()[0] is None
        assert player.ok("history")["games"] == []
    eventually(lambda: server.metrics()["process_open_fds"] < 64)
    server.guest()


REPORT_NODELAY = """
import os, signal, socket, sys

def report(*_):
    found = {}
    for descriptor in range(64):
        try:
            with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
                nodelay = copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                found[copy.getpeername()[1]] = nodelay
        except OSError:
            pass
    print(list(map(list, found.items())), flush=True)

signal.signal(signal.SIGUSR1, report)
"""


def test_the_servers_end_of_a_socket_has_tcp_nodelay(serve, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(REPORT_NODELAY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = serve()
    with Raw(server.port) as client:
        client.hello()
        server.process.send_signal(signal.SIGUSR1)
        nodelay = dict(json.loads(server.process.stdout.readline()))
        assert nodelay[client.socket.getsockname()[1]]
