"""One Patternhall connection, which decodes only the fields that the load's players need."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct, msgpack

from patternhall.tools.load.generator import InvalidRun, Load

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
    token: str | None = None
    code: str = ""
    message: str = ""
    limit: str | None = None


_decode = msgpack.Decoder(Message).decode
MAY_FAIL = -1
"""The id of a request whose refusal does no harm. Moves have ids from 1, and `ask` from -2 down."""


class Client:
    """One connection to a Patternhall server.

    `updated` gets each update, and its bytes for whoever needs more of it.
    """

    send: Callable[[bytes], None]

    def __init__(
        self, load: Load, updated: Callable[["Client", Message, bytes], None] = lambda *_: None
    ) -> None:
        self._load, self._updated = load, updated
        self._asked = MAY_FAIL
        self._replies: dict[int, asyncio.Future[Message]] = {}
        self._told_why = False
        """Whether the server has given a reason for which it may now close the socket."""
        self.connected = False
        self.token: str | None = None
        """Set for as long as the server has this player."""
        self.lobby_pushes = self.online_pushes = 0

    async def connect(self, url: str, **hello: Any) -> None:
        """Become a new guest, or after a lost connection the same one. Raises InvalidRun."""
        self.connected, self._told_why = True, False
        try:
            self.send = await self._load.connect(url, self._receive, lost=self._lost)
        except BaseException:
            self.connected = False
            raise
        await self.ask("hello", token=self.token, **hello)

    async def greeted(self) -> None:
        """Wait for the answer to a `hello` that was sent, so that `token` is known."""
        if self.connected and not self.token:
            await self.ask("ping")

    def ask(self, kind: str, **fields: Any) -> "asyncio.Future[Message]":
        """Send a request. A refusal or a lost connection raises InvalidRun in place of a reply."""
        if not self.connected:
            raise InvalidRun("the connection is lost")
        self._asked -= 1
        reply = self._replies[self._asked] = asyncio.get_running_loop().create_future()
        self.send(encode({"type": kind, "id": self._asked, **fields}))
        return reply

    def tell(self, kind: str, **fields: Any) -> None:
        self.send(encode({"type": kind, **fields}))

    async def delete(self, url: str) -> None:
        """Delete the player and their games. Raises InvalidRun."""
        if not self.connected:
            await self.connect(url)
        await self.ask("delete_player", games=True)
        self.token = None

    def _receive(self, data: bytes) -> None:
        message = _decode(data)
        if message.type == "update":
            self._updated(self, message, data)
        elif message.type == "ok":
            self.token = message.token or self.token
            if (reply := self._replies.pop(message.id or 0, None)) and not reply.done():
                reply.set_result(message)
        elif message.type == "lobby":
            self.lobby_pushes += 1
        elif message.type == "online":
            self.online_pushes += 1
        elif message.code == "stale":
            self._load.counts["stale"] += 1  # It crossed with the end of its turn.
        elif message.type == "error" and message.id != MAY_FAIL:
            self._refused(message)

    def _refused(self, error: Message) -> None:
        why = f"refused with {error.code}: {error.message}"
        self._told_why = error.id is None
        if error.code == "bad_token":
            self.token = None  # Only the reply to its deletion was lost.
        if error.limit:
            self._load.refusals[error.limit] += 1
        else:
            self._load.invalidate(why)
        self._fail(error.id or 0, why)

    def _lost(self, why: str) -> None:
        self.connected = False
        if not self._told_why:
            self._load.invalidate(why)
        for number in list(self._replies):
            self._fail(number, "the connection is lost")

    def _fail(self, number: int, why: str) -> None:
        if (reply := self._replies.pop(number, None)) and not reply.done():
            reply.set_exception(InvalidRun(why))
