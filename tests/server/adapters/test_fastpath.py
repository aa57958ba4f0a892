"""The fast path against Autobahn's own parser: the same reads must have the same effects."""

from collections import Counter
from random import Random
from unittest.mock import Mock

import pytest
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from patternhall.server.adapters.net.fastpath import FastPathProtocol, ping_frame
from patternhall.server.adapters.net.outbox import Flusher, Outbox

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
SMALL_SIZES = (0, 1, 2, 3, 4, 5, 7, 60, 124, 125)
GOODBYE, GET_LOST = b"please close", b"please drop"


class Transport(StringTransport):
    def unregisterProducer(self):
        """Autobahn calls this without having one, which a real transport allows."""


class Recording:
    def onOpen(self):
        self.heard = []
        self.parsed_by_autobahn = 0

    def onFrameBegin(self):
        self.parsed_by_autobahn += 1
        super().onFrameBegin()

    def onMessage(self, payload, isBinary):
        self.heard.append(("binary" if isBinary else "text", payload))
        if payload == GOODBYE:
            self.sendClose(1000)
        elif payload == GET_LOST:
            self.dropConnection()

    def onPing(self, payload):
        self.heard.append(("ping", payload))
        super().onPing(payload)

    def onPong(self, payload):
        self.heard.append(("pong", payload))


class Stock(Recording, WebSocketServerProtocol):
    pass


class Fast(Recording, FastPathProtocol):
    pass


def opened(protocol):
    factory = WebSocketServerFactory(reactor=Clock())
    factory.protocol = protocol
    factory.setProtocolOptions(failByDrop=False, openHandshakeTimeout=0, closeHandshakeTimeout=0)
    peer = factory.buildProtocol(None)
    peer.makeConnection(Transport())
    peer.dataReceived(HANDSHAKE)
    assert peer.state == peer.STATE_OPEN
    peer.transport.clear()
    return peer


def effects(peer):
    return peer.heard, peer.transport.value(), peer.state, peer.transport.disconnecting


def frame(rng, opcode, payload, *, last=True, reserved=0, masked=True, length_bytes=None):
    size = len(payload)
    if length_bytes is None:
        length_bytes = 0 if size < 126 else 2 if size < 1 << 16 else 8
    length = {0: size, 2: 126, 8: 127}[length_bytes]
    header = bytes([last << 7 | reserved << 4 | opcode, masked << 7 | length])
    header += size.to_bytes(length_bytes) if length_bytes else b""
    if not masked:
        return header + payload
    mask = rng.choice([rng.randbytes(4), rng.randbytes(4), bytes(4), (payload + bytes(4))[:4]])
    return header + mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(payload))


def small(rng):
    return rng.randbytes(rng.choice(SMALL_SIZES))


def disguised(rng):
    """A payload that looks like frames on the wire, for a read that begins inside it."""
    inner = b"".join(frame(rng, BINARY, b"inner") for _ in range(rng.choice([1, 5, 11])))
    return bytes([0x80 | rng.choice([BINARY, PING, PONG]), 0x80 | len(inner)]) + bytes(4) + inner


def fragments(rng):
    pieces = [frame(rng, BINARY, small(rng), last=False)]
    for _ in range(rng.randrange(4)):
        opcode = rng.choice([CONTINUATION, PING, PONG])
        pieces.append(frame(rng, opcode, small(rng), last=opcode != CONTINUATION))
    return b"".join(pieces) + frame(rng, CONTINUATION, small(rng))


VALID = {
    "small": lambda rng: frame(rng, BINARY, small(rng)),
    "zeros": lambda rng: frame(rng, BINARY, bytes(rng.choice(SMALL_SIZES))),
    "medium": lambda rng: frame(rng, BINARY, rng.randbytes(rng.choice([126, 127, 300]))),
    "text": lambda rng: frame(rng, TEXT, "→".encode() * rng.randrange(50)),
    "ping": lambda rng: frame(rng, PING, small(rng)),
    "pong": lambda rng: frame(rng, PONG, small(rng)),
    "fragments": fragments,
    "disguised": disguised,
}
ENDINGS = {
    "close": lambda rng: frame(rng, CLOSE, rng.choice([b"", b"\x03\xe8", b"\x03\xe8bye"])),
    "closed by us": lambda rng: frame(rng, BINARY, GOODBYE),
    "dropped by us": lambda rng: frame(rng, BINARY, GET_LOST),
    "bad close": lambda rng: frame(rng, CLOSE, rng.choice([b"\x03", b"\0\0", b"\x03\xe8\xff"])),
    "unmasked": lambda rng: frame(rng, rng.choice([BINARY, PONG]), small(rng), masked=False),
    "reserved bits": lambda rng: frame(
        rng, rng.choice([BINARY, PONG]), small(rng), reserved=rng.randrange(1, 8)
    ),
    "reserved opcode": lambda rng: frame(rng, rng.choice([3, 7, 11, 15]), small(rng)),
    "stray continuation": lambda rng: frame(rng, CONTINUATION, small(rng)),
    "message in a message": lambda rng: (
        frame(rng, BINARY, b"", last=False) + frame(rng, BINARY, small(rng))
    ),
    "fragmented pong": lambda rng: frame(rng, PONG, small(rng), last=False),
    "long pong": lambda rng: frame(rng, PONG, rng.randbytes(126)),
    "padded length": lambda rng: frame(rng, BINARY, small(rng), length_bytes=rng.choice([2, 8])),
    "bad text": lambda rng: frame(rng, TEXT, b"\xff\xfe"),
    "noise": lambda rng: rng.randbytes(40),
}


def valid_frames(rng, most):
    kinds = rng.choices([*VALID, "small", "small"], k=rng.randint(1, most))
    return [VALID[kind](rng) for kind in kinds]


def split(rng, frames):
    """Into reads: most end where a frame does, as on a real network, and some anywhere."""
    stream, cuts, at = b"".join(frames), set(), 0
    for each in frames:
        if rng.random() < 0.4:
            cuts.add(at + rng.choice([1, 2, 5, 6, 6, len(each) - 1, rng.randrange(len(each))]))
        at += len(each)
        if rng.random() < 0.5:
            cuts.add(at)
    edges = sorted({0, len(stream)} | {cut for cut in cuts if cut < len(stream)})
    return [stream[edges[n - 1] : edges[n]] for n in range(1, len(edges))]


def read_alike(reads):
    stock, fast = opened(Stock), opened(Fast)
    for data in reads:
        if stock.transport.disconnecting:
            break  # Twisted reads no more.
        stock.dataReceived(data)
        fast.dataReceived(data)
        assert effects(fast) == effects(stock), reads
    return stock, fast


def test_valid_streams_have_the_same_effects_however_they_are_split():
    heard, frames, left_to_autobahn = Counter(), 0, 0
    for seed in range(200):
        rng = Random(seed)
        stock, fast = read_alike(split(rng, valid_frames(rng, 12)))
        assert stock.state == stock.STATE_OPEN
        heard.update(kind for kind, _ in fast.heard)
        frames += stock.parsed_by_autobahn
        left_to_autobahn += fast.parsed_by_autobahn
    assert set(heard) == {"binary", "text", "ping", "pong"}
    assert 0.3 < left_to_autobahn / frames < 0.9, "both ways must be well used"


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_stream_that_closes_or_breaks_the_protocol_ends_the_same_way(ending):
    for seed in range(30):
        rng = Random(f"{ending} {seed}")
        frames = [*valid_frames(rng, 3), ENDINGS[ending](rng), *valid_frames(rng, 3)]
        stock, _ = read_alike(split(rng, frames))
        assert stock.state != stock.STATE_OPEN or ending == "noise"


def test_a_stream_can_be_cut_at_any_byte():
    rng = Random(1)
    stream = b"".join(VALID[kind](rng) for kind in ("small", "disguised", "fragments", "pong"))
    whole, _ = read_alike([stream])
    for cut in range(1, len(stream)):
        assert read_alike([stream[:cut], stream[cut:]])[1].heard == whole.heard
    assert read_alike([bytes([byte]) for byte in stream])[1].heard == whole.heard


def test_a_frame_with_an_eight_byte_length_is_left_to_autobahn():
    rng = Random(1)
    payloads = [b"before", rng.randbytes(1 << 16), b"after"]
    _, fast = read_alike(split(rng, [frame(rng, BINARY, payload) for payload in payloads]))
    assert fast.heard == [("binary", payload) for payload in payloads]


@pytest.mark.parametrize("opcode", [BINARY, PONG])
def test_whole_small_frames_of_every_size_never_reach_autobahn(opcode):
    rng = Random(1)
    payloads = [rng.randbytes(size) for size in range(126)]
    _, fast = read_alike([b"".join(frame(rng, opcode, payload) for payload in payloads)])
    assert [payload for _, payload in fast.heard] == payloads
    assert fast.parsed_by_autobahn == 0


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 4095, 4096, 65_535, 65_536, 70_000])
def test_our_frames_are_autobahns_byte_for_byte(size):
    payload, stock = Random(size).randbytes(size), opened(Stock)
    stock.sendMessage(payload, isBinary=True)
    transport = Mock()
    transport.getHandle().send.side_effect = len
    outbox = Outbox(transport, Flusher(Mock()), 0, pytest.fail)
    outbox.send(payload)
    outbox.flush()
    transport.getHandle().send.assert_called_once_with(stock.transport.value())


def test_our_pings_are_autobahns_byte_for_byte():
    stock = opened(Stock)
    stock.sendPing(b"ours")
    assert ping_frame(b"ours") == stock.transport.value()
