"""The newest word of a player's agenda, for any number of readers."""

import asyncio
from collections.abc import AsyncIterator

from msgspec.structs import asdict

from patternhall.protocol.agenda import AgendaChanged, AgendaPage


class AgendaFeed:
    def __init__(self) -> None:
        self._newest: AgendaChanged | None = None
        self._changed = asyncio.Event()
        self._ended: Exception | None = None

    def hear(self, message: AgendaChanged | AgendaPage) -> None:
        self._newest = as_push(message) if isinstance(message, AgendaPage) else message
        self._changed.set()

    def end(self, problem: Exception) -> None:
        self._ended = problem
        self._changed.set()

    async def versions(self) -> AsyncIterator[AgendaChanged]:
        """Give the newest, and then each later one. A slow reader skips to the newest."""
        given = None
        while self._ended is None:
            if self._newest is None or self._newest is given:
                self._changed.clear()
                await self._changed.wait()
            else:
                given = self._newest
                yield given
        raise self._ended


def as_push(page: AgendaPage) -> AgendaChanged:
    return AgendaChanged(**{name: value for name, value in asdict(page).items() if name != "id"})
