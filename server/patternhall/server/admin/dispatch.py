"""Reading an admin command, and finding the function that carries it out."""

from collections.abc import Awaitable, Callable, Mapping
from functools import reduce
from operator import or_
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Tagged
from patternhall.server.base import logs
from patternhall.server.cluster.admin_fanout import AdminFanout, Rows

Text = Annotated[str, Meta(max_length=500, pattern=r"^[^\x00]*\Z")]
Handler = Callable[[Any], Awaitable[Rows]]


class Query(Tagged, frozen=True):
    """A command that changes nothing. All others are logged."""

    @property
    def per_node(self) -> bool:
        """Whether it lists what is in a node's memory, so that a cluster must ask every node."""
        return False


class AdminDispatch:
    def __init__(self, fanout: AdminFanout) -> None:
        self.fanout = fanout
        self._handlers: dict[type[Tagged], Handler] = {}

    def add(self, handlers: Mapping[type[Tagged], Handler]) -> None:
        self._handlers.update(handlers)

    async def run(self, message: bytes) -> Rows:
        """Carry out an admin command, or raise Refusal."""
        command = self._read(message)
        per_node = isinstance(command, Query) and command.per_node
        if per_node and (answers := await self.fanout.ask(message)):
            return [row | {"node": node} for node, rows in answers.items() for row in rows or ()]
        rows = await self._handlers[type(command)](command)
        if not isinstance(command, Query):
            logs.info("admin", command=msgspec.to_builtins(command))
        return rows

    async def look(self, message: bytes) -> Rows:
        """This node's part of an answer. Raises Refusal."""
        command = self._read(message)
        if not isinstance(command, Query):
            raise Refusal("forbidden", "other nodes may only look")
        return await self._handlers[type(command)](command)

    def _read(self, message: bytes) -> Tagged:
        try:
            command: Tagged = msgspec.json.decode(message, type=reduce(or_, self._handlers))
        except msgspec.DecodeError as problem:
            raise Refusal("malformed", str(problem)) from None
        return command
