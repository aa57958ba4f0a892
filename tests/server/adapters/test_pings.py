"""The round of pings keeps its pace, however long the reactor's turns are."""

from types import SimpleNamespace

import pytest
from twisted.internet.task import Clock

from patternhall.server.adapters.net.websocket import PING_SECONDS, GameSockets
from patternhall.server.config.settings import Settings


class Pinged:
    def __init__(self):
        self.reactor, self.times = Clock(), []
        app = SimpleNamespace(context=SimpleNamespace(settings=Settings()))
        GameSockets(self.reactor, app, door=None, tick=None).enrol(self)

    def beat(self):
        self.times.append(self.reactor.seconds())


@pytest.mark.parametrize("turn", [0.001, 0.02, 0.3])
def test_a_socket_is_pinged_every_ten_seconds(turn):
    socket = Pinged()
    socket.reactor.pump([turn] * int(2.5 * PING_SECONDS / turn))
    first, second = socket.times
    assert second - first == pytest.approx(PING_SECONDS, abs=2 * turn)


def test_a_server_that_stood_still_sends_one_ping_and_so_drops_nobody():
    socket = Pinged()
    socket.reactor.advance(10 * PING_SECONDS)
    assert len(socket.times) == 1
