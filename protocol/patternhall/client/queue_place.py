"""A client's place in the quick-match queue, until a game arrives."""

import asyncio
import contextlib
from collections.abc import Container

from patternhall.client.connection import Dropped
from patternhall.client.errors import ClientError
from patternhall.client.reconnect import Reconnector
from patternhall.protocol import replies, requests
from patternhall.protocol.presence import (
    Queued,
    Unqueued,
)


class QueuePlace:
    def __init__(self, reconnector: Reconnector, followed: Container[str]) -> None:
        """`followed` has the rooms that the client is in."""
        self._reconnector, self._followed = reconnector, followed
        self.turn = asyncio.Lock()
        """A player has one place, so one search runs at a time."""
        self._matched: asyncio.Future[str] | None = None
        self._placed = False
        """Whether the place that `_matched` waits on has begun, so that an end is its own."""

    async def wait(self, request: requests.Queue) -> str | None:
        """The matched room, or None if the socket closed, which ends a wait in the queue."""
        self._matched = matched = asyncio.get_running_loop().create_future()
        self._placed = False
        connection = await self._reconnector.connection()
        with contextlib.suppress(Dropped):
            await self._reconnector.ask_on(connection, request)
            await asyncio.wait([matched, connection.reader], return_when=asyncio.FIRST_COMPLETED)
        return matched.result() if matched.done() else None

    def stop_waiting(self) -> None:
        self._matched = None

    def claims(self, code: str) -> bool:
        """Take a room that has arrived unasked as the match, if one is awaited."""
        if awaited := self._awaited:
            awaited.set_result(code)
        return awaited is not None

    def hear(self, notice: Queued | Unqueued) -> None:
        if isinstance(notice, Queued):
            self._placed = True
        elif notice.reason in ("left", "playing") and self._placed and self._awaited:
            ended = f"your place in the queue has ended: {notice.reason}"
            self._awaited.set_exception(ClientError(ended))

    @property
    def _awaited(self) -> asyncio.Future[str] | None:
        return None if self._matched is None or self._matched.done() else self._matched

    async def matched_while_away(self, game: str, before: set[str]) -> str | None:
        profile: replies.ProfilePage = await self._reconnector.ask(requests.Profile())
        for room in profile.rooms:
            new = room.room not in before and room.room not in self._followed
            rivals = [seat for seat in room.seats if seat and seat.kind != "ai"]
            if new and room.game == game and len(rivals) == 2:
                return room.room
        return None
