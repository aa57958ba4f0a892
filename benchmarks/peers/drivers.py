"""The toy game's two players, in each peer's wire protocol."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from msgspec import msgpack

from patternhall.tools.load.generator import InvalidRun, Load

SQUARES = 80
Send = Callable[[bytes], None]


class Dialect(Protocol):
    """One room's side of a protocol."""

    @property
    def text(self) -> bool: ...

    async def path(self, port: int, seat: int) -> str:
        """Where the seat's socket goes."""

    def greet(self, seat: int, send: Send) -> None: ...

    def play(self, seat: int, square: int, moves: int) -> bytes: ...

    def read(self, seat: int, message: bytes, send: Send) -> int | None:
        """How many moves the message says have been made, if it says."""


class ToyDriver:
    """The `Driver` of a toy game's room.

    A move has landed when the opponent is told the right count of moves.
    """

    def __init__(self, load: Load, port: int, dialect: Dialect) -> None:
        self._load, self._port, self._dialect = load, port, dialect
        self._sends: list[Send] = []
        self._moves = 0
        self._under_way = False

    async def open(self) -> None:
        for seat in range(2):
            self._seated, self._early = asyncio.Event(), list[bytes]()
            url = f"ws://127.0.0.1:{self._port}{await self._dialect.path(self._port, seat)}"
            receive = partial(self._receive, seat)
            self._sends.append(await self._load.connect(url, receive, self._dialect.text))
            self._dialect.greet(seat, self._sends[seat])
            for message in self._early:
                receive(message)
            await self._seated.wait()
        self._load.offer(self)

    def move(self) -> bool:
        seat, self._under_way = self._moves % 2, True
        self._sends[seat](self._dialect.play(seat, self._load.rng.randrange(SQUARES), self._moves))
        return True

    def _receive(self, seat: int, message: bytes) -> None:
        if seat == len(self._sends):
            return self._early.append(message)  # It came with the handshake.
        moves = self._dialect.read(seat, message, self._sends[seat])
        if moves == 0 and seat == len(self._sends) - 1:
            self._seated.set()
        elif self._under_way and moves == self._moves + 1 and seat == moves % 2:
            self._moves, self._under_way = moves, False
            self._load.landed(self)
            self._load.offer(self)
        return None


class Autobahn:
    text = False

    def __init__(self, room: int) -> None:
        self._room = room

    async def path(self, port: int, seat: int) -> str:
        return "/"

    def greet(self, seat: int, send: Send) -> None:
        send(msgpack.encode({"join": self._room}))

    def play(self, seat: int, square: int, moves: int) -> bytes:
        return msgpack.encode({"square": square})

    def read(self, seat: int, message: bytes, send: Send) -> int | None:
        return int(msgpack.decode(message)["moves"])


class Colyseus:
    """The dialect of Colyseus.

    A seat is reserved over HTTP. On the socket, a message's first byte is its kind.
    """

    text = False
    JOINED, DATA, STATE, PATCH = 10, 13, 14, 15

    def __init__(self, room: int, kind: str = "toy") -> None:
        self._id, self._kind = "", kind

    async def path(self, port: int, seat: int) -> str:
        how = f"joinById/{self._id}" if seat else f"create/{self._kind}"
        reserved = await _post(port, f"/matchmake/{how}")
        self._id = reserved["roomId"]
        return f"/{reserved['processId']}/{self._id}?sessionId={reserved['sessionId']}"

    def greet(self, seat: int, send: Send) -> None:
        pass

    def play(self, seat: int, square: int, moves: int) -> bytes:
        return b"\x0d\xa4play" + bytes([square])

    def read(self, seat: int, message: bytes, send: Send) -> int | None:
        if message[0] == self.PATCH:
            # The root's changes come first or last, and `moves` is its first field.
            return int.from_bytes(message[2:6] if message[1] == 0x80 else message[-4:], "little")
        if message[0] == self.JOINED:
            send(bytes([self.JOINED]))
            return None
        if message[0] == self.STATE:
            return 0
        raise InvalidRun(f"Colyseus said {message[:80]!r}")


class Boardgame:
    """The dialect of boardgame.io.

    It is Socket.IO: digits for the kind of packet, the game's namespace, then an event as JSON.
    """

    text = True
    EVENT = b"42/toy,"

    def __init__(self, room: int) -> None:
        self._match = f"match-{room}"

    async def path(self, port: int, seat: int) -> str:
        return "/socket.io/?EIO=4&transport=websocket"

    def greet(self, seat: int, send: Send) -> None:
        send(b"40/toy,")

    def play(self, seat: int, square: int, moves: int) -> bytes:
        move = {"type": "play", "args": [square], "playerID": str(seat)}
        action = {"type": "MAKE_MOVE", "payload": move}
        return self._event("update", action, moves, self._match, str(seat))

    def read(self, seat: int, message: bytes, send: Send) -> int | None:
        if message.startswith(self.EVENT):
            name, _, state, *_ = json.loads(message[len(self.EVENT) :])
            return state["_stateID"] if name == "update" else 0 if name == "sync" else None
        if message.startswith(b"40"):
            send(self._event("sync", self._match, str(seat), None, 2))
        elif message == b"2":
            send(b"3")  # The answer to its ping.
        return None

    def _event(self, *parts: object) -> bytes:
        return self.EVENT + json.dumps(parts).encode()


async def _post(port: int, path: str) -> Any:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    headers = "Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: 2"
    # HTTP/1.0, so that the reply is not chunked and ends with the connection.
    writer.write(f"POST {path} HTTP/1.0\r\n{headers}\r\n\r\n{{}}".encode())
    reply = await reader.read()
    writer.close()
    return json.loads(reply.partition(b"\r\n\r\n")[2])
