"""The toy game on Twisted and Autobahn as they come: `python autobahn_server.py PORT`."""

import sys
from collections import defaultdict
from typing import Any

import msgpack
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet import reactor as installed

reactor: Any = installed
SQUARES = 80
TURN_SECONDS = 10


class Room:
    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.marks = [0] * SQUARES
        self.scores = [0, 0]
        self.moves = 0
        self.clock = reactor.callLater(TURN_SECONDS, lambda: None)

    def play(self, who: "Seat", square: int) -> None:
        seat = self.moves % 2
        if who is not self.seats[seat] or not 0 <= square < SQUARES:
            return who.send({"error": "illegal"})
        self.marks[square] = seat + 1
        self.scores[seat] += 1
        self.moves += 1
        if self.clock.active():
            self.clock.reset(TURN_SECONDS)
        else:
            self.clock = reactor.callLater(TURN_SECONDS, lambda: None)
        result = msgpack.packb({"moves": self.moves, "square": square, "scores": self.scores})
        for each in self.seats:
            each.sendMessage(result, isBinary=True)
        return None


ROOMS: defaultdict[int, Room] = defaultdict(Room)


class Seat(WebSocketServerProtocol):
    tcpNoDelay = True

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        request = msgpack.unpackb(payload)
        if "join" in request:
            self.room = ROOMS[request["join"]]
            self.room.seats.append(self)
            self.send({"moves": self.room.moves, "marks": self.room.marks})
        else:
            self.room.play(self, request["square"])

    def send(self, message: object) -> None:
        self.sendMessage(msgpack.packb(message), isBinary=True)


if __name__ == "__main__":
    factory = WebSocketServerFactory()
    factory.protocol = Seat
    reactor.listenTCP(int(sys.argv[1]), factory, backlog=1024, interface="127.0.0.1")
    reactor.run()
