"""A player who asks one thing at a time, from a chosen loopback address."""

import asyncio
from collections import Counter
from typing import Any

from msgspec import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

KING = "pattern-king"
GOALS = 12
HOST = "127.0.0.1"

Reply = dict[str, Any]


class Guest:
    _socket: ClientConnection

    def __init__(self, port: int, address: str = HOST) -> None:
        self._port, self._local = port, (address, 0)
        self._token: str | None = None
        self._moves: Counter[str] = Counter()

    async def open(self) -> None:
        self._socket = await connect(
            f"ws://{HOST}:{self._port}/ws",
            local_addr=self._local,
            proxy=None,
            max_size=None,
            max_queue=None,
            open_timeout=None,
            ping_interval=None,
        )

    async def hello(self) -> None:
        """Say hello, as the same player after the first time."""
        self._token = (await self.ask("hello", token=self._token))["token"]

    async def connect(self) -> bool:
        """Open a socket and say hello, or give False if it was turned away."""
        await self.open()
        try:
            await self.hello()
        except ConnectionClosed:
            return False
        return True

    async def close(self) -> None:
        await self._socket.close()

    async def ask(self, kind: str, **fields: object) -> Reply:
        await self._socket.send(msgpack.encode({"type": kind, "id": 1, **fields}))
        while True:
            message: Reply = msgpack.decode(await self._socket.recv(decode=False))
            if message.get("id") == 1:
                return message

    async def act(self, room: str, kind: str, **fields: object) -> Reply:
        self._moves[room] += 1
        action = {"type": kind, **fields}
        return await self.ask("act", room=room, prompt=self._moves[room], action=action)

    async def draft(self, goals: int = GOALS) -> str:
        """Start a High Score game."""
        room: str = (await self.ask("create", game=KING, mode="high-score"))["room"]
        for _ in range(goals):
            await self.act(room, "pick_goal", slot=0)
        return room

    async def get(self, path: str) -> int:
        """The status of an HTTP request, once all of the answer has come."""
        reader, writer = await asyncio.open_connection(HOST, self._port, local_addr=self._local)
        writer.write(f"GET {path} HTTP/1.1\r\nHost: {HOST}\r\nConnection: close\r\n\r\n".encode())
        answer = await reader.read()
        writer.close()
        return int(answer.split(b" ", 2)[1])
