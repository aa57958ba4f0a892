"""Keeps a bot in the queue for just as long as it has a place to spare."""

from patternhall.client.client import Client
from patternhall.client.decode import Notice
from patternhall.client.places import Places
from patternhall.protocol.presence import Unqueued
from patternhall.protocol.requests import Queue, Unqueue


class QueueKeeper:
    def __init__(self, places: Places, request: Queue) -> None:
        self._places, self._request = places, request
        self._queued: bool | None = False
        """None when only the server knows."""

    def renew(self) -> None:
        self._queued = None
        self._places.wake()

    def hear(self, notice: Notice) -> None:
        # After a match it is the game's arrival that renews, once the game has taken its place.
        if isinstance(notice, Unqueued) and notice.reason not in ("matched", "left"):
            self.renew()

    async def run(self, client: Client) -> None:
        while True:
            await self._places.until(lambda: self._queued != self._places.spare)
            self._queued = self._places.spare
            await client.request(self._request if self._queued else Unqueue())
