"""The short way from the poll to a protocol, on a real reactor with real sockets."""

import socket

import pytest
from twisted.internet.epollreactor import EPollReactor
from twisted.internet.protocol import Factory, Protocol
from twisted.python import log

from patternhall.server.adapters.net.direct_reads import READ_BYTES, DirectReads


class Peer(Protocol):
    def __init__(self, reactor):
        self.direct, self.by_twisted, self.lost = [], [], False
        self.client, served = socket.socketpair()
        with served:
            served.setblocking(False)
            factory = Factory.forProtocol(lambda: self)
            reactor.adoptStreamConnection(served.fileno(), socket.AF_UNIX, factory)

    def dataReceived(self, data):
        self.by_twisted.append(data)

    def connectionLost(self, reason):
        self.lost = True


@pytest.fixture
def reactor():
    made = EPollReactor()
    yield made
    made.disconnectAll()
    made.waker.connectionLost(None)


@pytest.fixture
def peers(reactor):
    made = Peer(reactor), Peer(reactor)
    yield made
    for peer in made:
        peer.client.close()


def settle(reactor):
    for _ in range(3):
        reactor.iterate()


def test_data_takes_the_short_way_in_bounded_pieces_until_it_is_discarded(reactor, peers):
    reads, (peer, other) = DirectReads(reactor), peers
    descriptor = reads.add(peer.transport, peer.direct.append)
    peer.client.sendall(bytes(READ_BYTES + 1))
    other.client.sendall(b"other")
    settle(reactor)
    reads.discard(descriptor)
    peer.client.sendall(b"later")
    settle(reactor)
    assert [len(piece) for piece in peer.direct] == [READ_BYTES, 1]
    assert (peer.by_twisted, other.by_twisted) == ([b"later"], [b"other"])


def test_the_last_words_and_the_end_of_a_connection_are_heard(reactor, peers):
    peer, _ = peers
    DirectReads(reactor).add(peer.transport, peer.direct.append)
    peer.client.sendall(b"bye")
    peer.client.shutdown(socket.SHUT_WR)
    settle(reactor)
    assert (peer.direct, peer.lost) == ([b"bye"], True)


def test_a_socket_that_was_cut_off_in_the_same_pass_is_not_read(reactor, peers):
    reads, heard = DirectReads(reactor), []

    def cut_off_both(data):
        heard.append(data)
        for peer in peers:
            peer.transport.abortConnection()

    for peer in peers:
        reads.add(peer.transport, cut_off_both)
        peer.client.sendall(b"move")
    settle(reactor)
    assert heard == [b"move"]


def test_a_bug_is_logged_and_ends_only_its_own_connection(reactor, peers, monkeypatch):
    reads, (faulty, other), logged = DirectReads(reactor), peers, []
    monkeypatch.setattr(log, "err", lambda: logged.append("bug"))
    reads.add(faulty.transport, lambda data: 1 / 0)
    reads.add(other.transport, other.direct.append)
    for peer in peers:
        peer.client.sendall(b"move")
    settle(reactor)
    assert (logged, faulty.lost, other.lost, other.direct) == (["bug"], True, False, [b"move"])
