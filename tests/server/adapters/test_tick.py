"""The tick, on a real reactor with real sockets, whose clock stands still until it is moved."""

import os
import socket
import time
from threading import Thread

import pytest
from twisted.internet.epollreactor import EPollReactor
from twisted.internet.protocol import Factory, ProcessProtocol, Protocol

from patternhall.server.adapters.process import tick
from patternhall.server.adapters.process.reactor_clock import ReactorClock
from patternhall.server.adapters.process.tick import COUNT_SECONDS, CROWD, LONGEST, SHORTEST, Tick
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.settings import Settings

ONE_ADDRESS = range(Settings().connections_per_address)


class Ticking:
    def __init__(self):
        self.now, self.heard = 0.0, []
        self.reactor = EPollReactor()
        self.reactor.seconds = lambda: self.now
        self.clock = ReactorClock(self.reactor, Metrics())
        self.clock.now = self.reactor.seconds
        self.tick = Tick(self.reactor, self.clock)
        self.clients = [self._connect() for _ in range(3)]

    def _connect(self):
        client, served = socket.socketpair()
        listener = Protocol()
        listener.dataReceived = self.heard.append
        with served:
            served.setblocking(False)
            factory = Factory.forProtocol(lambda: listener)
            self.reactor.adoptStreamConnection(served.fileno(), socket.AF_UNIX, factory)
        return client

    def count(self, senders):
        """A stretch with these senders goes by, and the reactor looks at its sockets."""
        self.tick.senders.update(senders)
        self.turn(COUNT_SECONDS)

    def turn(self, later=0.0, until_a_timer=0):
        self.now += later
        self.reactor.iterate(until_a_timer)

    def send(self):
        for client in self.clients:
            client.send(b"move")


@pytest.fixture
def server():
    made = Ticking()
    yield made
    made.reactor.disconnectAll()
    made.reactor.waker.connectionLost(None)
    for client in made.clients:
        client.close()


@pytest.mark.parametrize("senders", [[1, 2] * 5000, ONE_ADDRESS], ids=["quick", "one address"])
def test_without_a_crowd_a_message_is_read_at_once(server, senders):
    server.count(senders)
    server.send()
    server.turn()
    assert len(server.heard) == 3


@pytest.mark.parametrize(("senders", "length"), [(CROWD, LONGEST), (100 * CROWD, SHORTEST)])
def test_in_a_crowd_messages_wait_for_the_tick_and_are_read_together(server, senders, length):
    server.count(range(senders))
    server.send()
    server.turn(0.9 * length)
    assert server.heard == []
    server.turn(0.2 * length)
    assert len(server.heard) == 3


def test_in_a_crowd_a_timer_rings_with_the_tick_and_after_its_messages(server):
    server.count(range(CROWD))
    server.clock.call_at(server.now + 0.1 * LONGEST, lambda: server.heard.append("timer"))
    server.send()
    server.turn(0.9 * LONGEST)
    assert server.heard == []
    server.turn(0.2 * LONGEST)
    assert server.heard == [b"move"] * 3 + ["timer"]


def test_a_timer_that_was_set_in_a_crowd_rings_when_the_crowd_has_gone(server):
    server.count(range(CROWD))
    server.clock.call_at(server.now + 1, lambda: server.heard.append("timer"))
    server.count([])
    assert server.heard == []
    server.turn(1)
    assert server.heard == ["timer"]


def test_the_reactor_wakes_for_the_tick_though_no_timer_is_near(server):
    server.count(range(CROWD))
    server.send()
    server.turn(until_a_timer=None)
    assert len(server.heard) == 3


def test_what_a_thread_has_stored_does_not_wait_for_the_tick(server):
    server.count(range(CROWD))
    server.send()
    thread = Thread(target=server.reactor.callFromThread, args=(server.heard.append, "stored"))
    server.reactor.runUntilCurrent()
    thread.start()
    thread.join()
    server.reactor.doIteration(None)
    server.reactor.runUntilCurrent()
    assert server.heard == ["stored"]


@pytest.fixture
def worker(server):
    """A child process that answers each job with the job."""
    pipes = ProcessProtocol()
    pipes.outReceived = server.heard.append
    child = server.reactor.spawnProcess(pipes, "cat", ["cat"], env=os.environ)
    yield child
    child.loseConnection()
    server.reactor.disconnectAll()
    while child.pid:
        time.sleep(0.01)
        child.reapProcess()


@pytest.mark.process
def test_a_worker_gets_its_job_and_is_heard_between_two_ticks(server, worker, monkeypatch):
    monkeypatch.setattr(tick, "SHORTEST", 5)
    monkeypatch.setattr(tick, "LONGEST", 5)
    server.count(range(CROWD))
    server.send()
    for job in b"first", b"second":
        worker.write(job)
        server.turn(until_a_timer=None)
    assert server.heard == [b"first", b"second"]


@pytest.mark.process
def test_the_pipe_of_a_worker_that_has_ended_is_closed(server, worker):
    server.count(range(CROWD))
    worker.signalProcess("KILL")
    os.waitid(os.P_PID, worker.pid, os.WEXITED | os.WNOWAIT)
    worker.write(b"job")
    server.turn(until_a_timer=None)
    assert not worker.pipes


def test_the_ticks_end_when_the_crowd_has_gone(server):
    server.count(range(CROWD))
    server.count([])
    server.send()
    server.turn()
    assert len(server.heard) == 3
