"""Putting one of the operator's questions to every other node."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.cluster.messages import Answered, Question
from patternhall.server.cluster.peers import Peers
from patternhall.server.context import Context

Rows = list[dict[str, object]]

MAX_ROWS = 20_000
"""From one node: Redis cuts off a subscriber that is sent more than 8 MB at once."""


class AdminFanout:
    def __init__(
        self, context: Context, peers: Peers, look: Callable[[bytes], Awaitable[Rows]]
    ) -> None:
        """Take `look`, which gives this node's own answer."""
        self._context, self._peers, self._look = context, peers, look
        peers.listen(Question, self.question)
        peers.listen(Answered, self.answered)
        peers.parted.listen(self.parted)
        self._numbers = count(1)
        self._waiting: dict[str, dict[int, Deferred[Rows | None]]] = {}

    async def ask(self, command: bytes) -> dict[str, Rows | None]:
        """Ask every node, and give its rows, ours first, or None if it cannot be reached.

        Empty with no cluster.
        """
        if not self._peers.clustered:
            return {}
        number = next(self._numbers)
        answers: dict[str, Deferred[Rows | None]] = {}
        for peer in self._peers.reachable:
            answers[peer] = self._waiting.setdefault(peer, {})[number] = Deferred()
            self._peers.send(peer, Question(number, command))
        rows: dict[str, Rows | None] = {self._peers.me: await self._look(command)}
        for peer in sorted({*answers, *self._peers.others}):
            rows[peer] = await answers[peer] if peer in answers else None
        return rows

    def question(self, peer: str, question: Question) -> None:
        self._context.spawn(self._answer(peer, question))

    def answered(self, peer: str, answered: Answered) -> None:
        if waiting := self._waiting.get(peer, {}).pop(answered.number, None):
            waiting.callback(answered.rows)

    def parted(self, peer: str) -> None:
        for waiting in self._waiting.pop(peer, {}).values():
            waiting.callback(None)

    async def _answer(self, peer: str, question: Question) -> None:
        rows: Rows = []
        with suppress(Refusal):
            rows = await self._look(question.command)
        if len(rows) > MAX_ROWS:
            logs.warning("admin list cut short", rows=len(rows), sent=MAX_ROWS)
        self._peers.send(peer, Answered(question.number, rows[:MAX_ROWS]))
