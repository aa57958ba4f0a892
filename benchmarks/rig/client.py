"""One Patternhall connection, which decodes only the fields that the rig's players need."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct, msgpack

from benchmarks.rig.load import Load

encode = msgpack.Encoder().encode


class Prompt(Struct, gc=False):
    number: int
    actions: list[str]


class Message(Struct, gc=False):
    type: str
    id: int | None = None
    room: str = ""
    seq: int = 0
    status: str = ""
    prompt: Prompt | None = None
    code: str = ""
    message: str = ""


_decode = msgpack.Decoder(Message).decode
_ASKED = 0
"""The id of the one request at a time that is awaited. Moves have ids from 1."""
MAY_FAIL = -1
"""The id of a request whose refusal does no harm."""


class Client:
    """One connection to a Patternhall server.

    `updated` gets each update, and its bytes for whoever needs more of it.
    """

    send: Callable[[bytes], None]

    def __init__(
        self, load: Load, updated: Callable[["Client", Message, bytes], None] = lambda *_: None
    ) -> None:
        self._load, self._updated = load, updated
        self._reply: asyncio.Future[Message] | None = None
        self.lobby_pushes = self.online_pushes = 0

    async def connect(self, url: str) -> None:
        self.send = await self._load.connect(url, self._receive)
        await self.ask("hello")

    def ask(self, kind: str, **fields: Any) -> "asyncio.Future[Message]":
        self._reply = asyncio.get_running_loop().create_future()
        self.send(encode({"type": kind, "id": _ASKED, **fields}))
        return self._reply

    def tell(self, kind: str, **fields: Any) -> None:
        self.send(encode({"type": kind, **fields}))

    def _receive(self, data: bytes) -> None:
        message = _decode(data)
        if message.type == "update":
            self._updated(self, message, data)
        elif message.type == "ok":
            if message.id == _ASKED and self._reply and not self._reply.done():
                self._reply.set_result(message)
        elif message.type == "lobby":
            self.lobby_pushes += 1
        elif message.type == "online":
            self.online_pushes += 1
        elif message.code == "stale":
            self._load.counts["stale"] += 1  # It crossed with the end of its turn.
        elif message.type == "error" and message.id != MAY_FAIL:
            self._load.invalidate(f"refused with {message.code}: {message.message}")
