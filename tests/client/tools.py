"""A simple bot, and a relay that spoils chosen frames."""

import asyncio
import contextlib
import functools

import msgpack

from patternhall.client import DrawGoal, Finish, Place
from patternhall.tools.harness.proxy import address, serve_proxy

SOLO = ("pattern-king", "high-score")
DUEL = ("pattern-king", "duel")


def in_a_loop(test):
    @functools.wraps(test)
    def run(*fixtures, **named):
        asyncio.run(asyncio.wait_for(test(*fixtures, **named), 90))

    return run


async def until(ready):
    while not ready():
        await asyncio.sleep(0.01)


def simple(update):
    if update.view.phase == "draft":
        return DrawGoal()
    return Finish() if update.view.phase == "full" else Place(update.view.board.index(0), 0)


class Meddler:
    def __init__(self):
        self.sent = []
        self.received = []
        self.links = []
        self.down = False
        self._lose = None

    def lose(self, sender, wanted):
        """Cuts the socket in place of the next such frame."""
        self._lose = sender, wanted

    def lose_reply(self, kind):
        def answers(message):
            asked = [each["id"] for each in self.sent[-1:] if each["type"] == kind]
            return message.get("id") in asked

        self.lose("server", answers)

    def count(self, kind):
        return sum(message["type"] == kind for message in self.sent)

    async def handshake(self, socket, request):
        return socket.respond(503, "") if self.down else None

    async def frame(self, link, sender, data):
        message = msgpack.unpackb(data)
        if link not in self.links:
            self.links.append(link)
        (self.sent if sender == "client" else self.received).append(message)
        if self._lose and self._lose[0] == sender and self._lose[1](message):
            self._lose = None
            link.cut()
        else:
            await link.forward(sender, data)

    def note(self, connection, text):
        pass


@contextlib.asynccontextmanager
async def meddling(url):
    meddler = Meddler()
    async with serve_proxy(url, meddler) as listener:
        meddler.url = address(listener)
        yield meddler
