"""Putting one of the operator's questions to every other node."""

from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.cluster.messages import Answered, Question
from patternhall.server.handlers.admin import Rows, look_here

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

MAX_ROWS = 20_000
"""From one node: Redis cuts off a subscriber that is sent more than 8 MB at once."""


class Survey:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self._numbers = count(1)
        self._waiting: dict[str, dict[int, Deferred[Rows | None]]] = {}

    async def ask(self, command: bytes) -> dict[str, Rows | None]:
        """Each node's rows, ours first. None for a node that cannot be reached."""
        node, number = self._node, next(self._numbers)
        answers: dict[str, Deferred[Rows | None]] = {}
        for peer in node.links.peers:
            answers[peer] = self._waiting.setdefault(peer, {})[number] = Deferred()
            node.links.send(peer, Question(number, command))
        rows: dict[str, Rows | None] = {node.roster.me: await look_here(node, command)}
        for peer in sorted({*answers, *node.roster.others}):
            rows[peer] = await answers[peer] if peer in answers else None
        return rows

    def question(self, peer: str, question: Question) -> None:
        self._node.spawn(self._answer(peer, question))

    def answered(self, peer: str, answered: Answered) -> None:
        if waiting := self._waiting.get(peer, {}).pop(answered.number, None):
            waiting.callback(answered.rows)

    def parted(self, peer: str) -> None:
        for waiting in self._waiting.pop(peer, {}).values():
            waiting.callback(None)

    async def _answer(self, peer: str, question: Question) -> None:
        rows: Rows = []
        with suppress(Refusal):
            rows = await look_here(self._node, question.command)
        if len(rows) > MAX_ROWS:
            logs.warning("admin list cut short", rows=len(rows), sent=MAX_ROWS)
        self._node.links.send(peer, Answered(question.number, rows[:MAX_ROWS]))
