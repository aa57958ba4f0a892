"""The challenges to one player that are open, and that the program has not been given yet."""

import asyncio
import time
from collections import deque

from patternhall.protocol.challenges import Challenged, ChallengeEnded

KEPT = 1000


class ChallengeInbox:
    def __init__(self) -> None:
        self._unread: dict[str, tuple[Challenged, float]] = {}
        """By room, with the time at which each expires."""
        self._given: deque[str] = deque(maxlen=KEPT)
        self._changed = asyncio.Event()
        self._ended: Exception | None = None

    def hear(self, notice: Challenged | ChallengeEnded) -> None:
        if isinstance(notice, ChallengeEnded):
            self._unread.pop(notice.room, None)
        elif notice.room not in self._given:
            self._unread[notice.room] = notice, time.monotonic() + notice.expires_ms / 1000
            if len(self._unread) > KEPT:
                del self._unread[next(iter(self._unread))]
            self._changed.set()

    def reconnected(self) -> None:
        """Forget the unread challenges, since the server now repeats those that are still open."""
        self._unread.clear()

    def end(self, problem: Exception) -> None:
        self._ended = problem
        self._changed.set()

    async def next(self) -> Challenged:
        while self._ended is None:
            if not self._unread:
                self._changed.clear()
                await self._changed.wait()
                continue
            challenge, expires_at = self._unread.pop(next(iter(self._unread)))
            if time.monotonic() < expires_at:
                self._given.append(challenge.room)
                return challenge
        raise self._ended
