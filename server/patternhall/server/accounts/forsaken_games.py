"""Deleting the games of a deleted player who asked for that, once nobody else has a part in them.

Rooms in memory must leave it first, so those wait their turn. The queue ends with the process,
and what it held is then left to `retention`.
"""

from collections import deque
from collections.abc import Collection, Container
from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.store import pruning
from patternhall.server.store.interface import write

MAX_WAITING = 100_000
RETRY_SECONDS = 2


class ForsakenGames:
    def __init__(self, context: Context, in_memory: Container[str]) -> None:
        self._context, self._in_memory = context, in_memory
        self._waiting: deque[str] = deque(maxlen=MAX_WAITING)
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._delete_waiting()))

    def stop(self) -> None:
        self._alarm.cancel()

    async def delete(self, player_id: str, resigned: Collection[str]) -> None:
        """Delete one batch now, and the rest soon. Raises Refusal if the store cannot be read.

        `resigned` names the rooms that the deletion ended, since a closed room has no members.
        """
        find = partial(pruning.rooms_of_the_deleted, player_id=player_id, limit=MAX_WAITING)
        codes = list(dict.fromkeys([*resigned, *await self._context.store.read(find)]))
        self._put_off(codes[pruning.BATCH :])
        await self._delete_batch(codes[: pruning.BATCH])

    async def _delete_waiting(self) -> None:
        codes = list(dict.fromkeys(self._waiting))
        self._waiting.clear()
        for start in range(0, len(codes), pruning.BATCH):
            await self._delete_batch(codes[start : start + pruning.BATCH])

    async def _delete_batch(self, codes: list[str]) -> None:
        if codes and not self._context.lifecycle.stopping:
            held = {code for code in codes if code in self._in_memory}
            with suppress(Refusal):
                work = partial(pruning.delete_forsaken, codes=codes, held=held)
                codes = await write(self._context.store, work)
            self._put_off(codes)

    def _put_off(self, codes: list[str]) -> None:
        if codes and not self._context.lifecycle.stopping:
            self._waiting += codes
            self._alarm.ring_by(self._context.clock.now() + RETRY_SECONDS)
