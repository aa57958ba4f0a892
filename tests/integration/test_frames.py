"""Bad WebSocket input gets its error or its close code, and troubles nobody else."""

import msgpack
import pytest

from tests.integration.raw import BINARY, CLOSE, CONTINUATION, PING, PONG, TEXT, Raw, frame
from tests.integration.server import play_until_alone
from tests.support.wire import eventually

PING_REQUEST = msgpack.packb({"type": "ping", "id": 99})


@pytest.fixture
def client(server):
    bystander = server.guest()
    with Raw(server.port) as raw:
        yield raw.hello()
    bystander.ok("ping")
    bystander.close()


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(frame(BINARY), id="empty"),
        pytest.param(frame(BINARY, b"\xc1"), id="not msgpack"),
        pytest.param(frame(BINARY, PING_REQUEST[:-1]), id="cut short"),
        pytest.param(frame(BINARY, PING_REQUEST * 2), id="two in one"),
        pytest.param(frame(BINARY, b"\x91" * 4095 + b"\xc0"), id="nested arrays"),
        pytest.param(frame(BINARY, b"\x81\xa1a" * 1000 + b"\xc0"), id="nested maps"),
        pytest.param(frame(BINARY, b"\xdd\xff\xff\xff\xff" * 800), id="huge arrays"),
        pytest.param(frame(BINARY, b"\x81\xa4type\xa2\xff\xfe"), id="bad UTF-8"),
        pytest.param(frame(TEXT, b'{"type": "ping"}'), id="text"),
    ],
)
def test_a_malformed_message_gets_an_error_and_the_socket_stays_open(client, sent):
    client.write(sent)
    assert client.receive()["code"] == "malformed"
    client.ok("ping")


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        pytest.param(b"\x82\x01\xc0", 1002, id="unmasked"),
        pytest.param(frame(3), 1002, id="unknown opcode"),
        pytest.param(frame(0x40 | BINARY, b"\xc0"), 1002, id="reserved bit"),
        pytest.param(frame(CONTINUATION, b"\xc0"), 1002, id="stray continuation"),
        pytest.param(frame(BINARY, final=False) + frame(BINARY), 1002, id="interleaved"),
        pytest.param(frame(PING, bytes(126)), 1002, id="long ping"),
        pytest.param(frame(PING, final=False), 1002, id="fragmented ping"),
        pytest.param(frame(CLOSE, b"\x03"), 1002, id="half a close code"),
        pytest.param(frame(CLOSE, b"\x00\x01"), 1002, id="bad close code"),
        pytest.param(frame(CLOSE, b"\x03\xe8\xff"), 1007, id="bad close reason"),
        pytest.param(frame(TEXT, b"\xff"), 1007, id="bad text"),
        pytest.param(frame(CLOSE, b"\x03\xe8"), 1000, id="goodbye"),
    ],
)
def test_a_broken_frame_gets_a_close_code(client, sent, code):
    client.write(sent)
    assert client.close_code() == code


def padded_ping(size):
    overhead = len(msgpack.packb({"type": "ping", "id": 99, "pad": "x" * 1000})) - 1000
    return msgpack.packb({"type": "ping", "id": 99, "pad": "x" * (size - overhead)})


def test_a_request_of_exactly_the_limit_is_served(client):
    client.send_bytes(padded_ping(4096))
    assert client.reply(99)["type"] == "ok"


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(frame(BINARY, padded_ping(4097)), id="by one byte"),
        pytest.param(frame(BINARY, size=1 << 40), id="only claimed"),
        pytest.param(frame(TEXT, b"x" * 5000), id="text"),
        pytest.param(
            frame(BINARY, bytes(3000), final=False) + frame(CONTINUATION, bytes(3000)),
            id="in parts",
        ),
    ],
)
def test_an_oversized_message_gets_1009(server, client, sent):
    with server.enforcing("message_bytes"):
        client.write(sent)
        assert client.close_code() == 1009


def test_a_fragmented_request_with_a_ping_inside_is_served(client):
    client.write(frame(BINARY, PING_REQUEST[:3], final=False) + frame(PING, b"here"))
    assert client.next_frame(PONG) == b"here"
    client.write(frame(CONTINUATION, final=False) + frame(CONTINUATION, PING_REQUEST[3:]))
    assert client.reply(99)["type"] == "ok"


@pytest.mark.parametrize(
    ("first", "repeated"),
    [
        pytest.param(b"", frame(PING), id="pings"),
        pytest.param(b"", frame(PONG), id="pongs"),
        pytest.param(b"", frame(BINARY), id="empty messages"),
        pytest.param(b"", frame(TEXT), id="texts"),
        pytest.param(frame(BINARY, final=False), frame(CONTINUATION, final=False), id="fragments"),
    ],
)
def test_a_flood_of_any_frame_gets_1008(server, client, first, repeated):
    with server.enforcing("messages_per_second"):
        client.write(first + repeated * 4000)
        assert client.close_code() == 1008


def test_empty_fragments_are_bounded_even_with_the_rate_lifted(serve):
    server = serve("--unlimited")
    with Raw(server.port) as client, server.enforcing("message_bytes"):
        client.write(frame(BINARY, final=False) + frame(CONTINUATION, final=False) * 4096)
        assert client.close_code() == 1009


def test_requests_beyond_the_rate_are_told_how_long_to_wait(server, client):
    with server.enforcing("messages_per_second"):
        sent = [client.send("ping") for _ in range(1500)]
        replies = [client.reply(request_id) for request_id in sent]
    assert {reply["type"] for reply in replies[:490]} == {"ok"}
    refusal = next(reply for reply in replies if reply["type"] == "error")
    assert (refusal["code"], refusal["limit"]) == ("limit", "messages_per_second")
    assert 0 < refusal["retry_ms"] <= 1000


def test_a_client_that_ignores_the_close_is_dropped(client):
    client.write(frame(BINARY, size=1 << 40))
    assert client.close_code() == 1009
    eventually(lambda: not client.write(bytes(100)))


def test_a_client_that_stops_reading_is_cut_off_and_its_room_goes_on(serve):
    server = serve("--unlimited --time-scale 3 --send-buffer-bytes 65536")
    player = server.guest()
    room = player.create(mode="practice")
    with Raw(server.port, receive_buffer=2048) as stuck, server.enforcing("send_buffer_bytes"):
        stuck.hello(token=player.token).ok("join", room=room)
        play_until_alone(server, player, room)
    assert player.act(room, "give_up")["result"]
