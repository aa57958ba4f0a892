"""Lets a crowd that asks for the same page share its reads of the store."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from twisted.internet.defer import Deferred

from patternhall.server.context import Context
from patternhall.server.lookups import SHARE
from patternhall.server.sessions.session import Session

T = TypeVar("T")

LONGEST_REST_SECONDS = 0.25


class SharedRead(Generic[T]):
    """Runs one read at a time, for all who asked before it began, so no answer is out of date.

    It rests between reads, to keep a reader no busier than one address may.
    """

    def __init__(self, context: Context, read: Callable[[], Awaitable[T]]) -> None:
        self._context, self._read = context, read
        self._waiting: list[Deferred[T]] = []
        self._busy = False
        self._rested_at = context.clock.now()

    def get(self, asker: Session | None = None) -> Deferred[T]:
        """Give the result of the next read, and charge `asker` a look-up. Raises Refusal."""
        if asker:
            self._context.rates.queries.spend(asker.player.id)
        answer: Deferred[T] = Deferred()
        self._waiting.append(answer)
        self._begin()
        return answer

    def _begin(self) -> None:
        context = self._context
        if self._waiting and not self._busy:
            self._busy = True
            if self._rested_at > context.clock.now():
                context.clock.call_at(self._rested_at, lambda: context.spawn(self._answer()))
            else:
                context.spawn(self._answer())

    async def _answer(self) -> None:
        clock = self._context.clock
        waiting, self._waiting, began = self._waiting, [], clock.now()
        outcome: T | Exception
        try:
            outcome = await self._read()
        except Exception as problem:
            outcome = self._context.as_refusal(problem)
        rest = (clock.now() - began) * (1 / SHARE - 1)
        self._rested_at = clock.now() + min(rest, LONGEST_REST_SECONDS)
        for answer in waiting:
            if isinstance(outcome, Exception):
                answer.errback(outcome)
            else:
                answer.callback(outcome)
        self._busy = False
        self._begin()
