"""Requests around a game, such as a challenge, made through any outage by any of its players."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Container, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random

from patternhall.tools.soak.connection import Identity, RawConnection
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.retry import through_outages
from patternhall.tools.soak.transcript import Message, Transcript

PUSHES_KEPT = 100


@dataclass
class _Line:
    """A connection, and the pushes that came while it waited for replies."""

    connection: RawConnection
    pushes: deque[Message] = field(default_factory=lambda: deque(maxlen=PUSHES_KEPT))


class SideRequests:
    def __init__(self, dialer: Dialer, game: int, rng: Random) -> None:
        self._dialer, self._game, self._rng = dialer, game, rng
        self._lines: dict[Identity, _Line] = {}
        self.transcripts: dict[Identity, Transcript] = {}
        self.awaited = "its turn"
        """What it is waiting for, in words."""
        self.drops = 0

    async def ask(self, who: Identity, request: Message, accept: Container[str] = ()) -> Message:
        """Sends a request until it gets `ok`, or an error whose code is in `accept`.

        The request must be safe to repeat.
        """
        self.awaited = f"the reply to `{request['type']}`"

        async def attempt() -> Message:
            return await (await self._line(who)).connection.ask(request, accept)

        return await through_outages(attempt, lambda: self._dropped(who))

    async def hear(
        self, who: Identity, what: str, wanted: Callable[[Message], object], follow: Message
    ) -> Message:
        """Waits for a push that is `wanted`.

        A new connection sends `follow`, whose reply counts.
        """
        self.awaited = what

        async def attempt() -> Message:
            following, line = who in self._lines, await self._line(who)
            if not following and wanted(reply := await line.connection.ask(follow)):
                return reply
            while True:
                while not line.pushes:
                    await line.connection.receive()
                if wanted(push := line.pushes.popleft()):
                    return push

        return await through_outages(attempt, lambda: self._dropped(who))

    async def update(self, who: Identity, room: str, *statuses: str) -> Message:
        """Follow the room until it has one of these statuses."""
        self.hang_up(who)
        return await self.hear(
            who,
            f"room {room} to be {' or '.join(statuses)}",
            lambda message: message.get("room") == room and message.get("status") in statuses,
            {"type": "watch", "room": room},
        )

    @asynccontextmanager
    async def online(self, whom: Iterable[Identity]) -> AsyncIterator[None]:
        """Keeps these players connected, through any outage."""
        aside = SideRequests(self._dialer, self._game, Random(self._rng.random()))
        stays = [
            asyncio.create_task(aside.hear(who, "nothing", lambda _: False, {"type": "ping"}))
            for who in whom
        ]
        try:
            yield
        finally:
            for stay in stays:
                stay.cancel()
            ends = await asyncio.gather(*stays, return_exceptions=True)
            aside.hang_up()
            self.drops += aside.drops
        for end in ends:
            if isinstance(end, Exception):
                raise end

    def hang_up(self, *whom: Identity) -> None:
        """Drops these players' connections, or by default everyone's."""
        for who in whom or list(self._lines):
            if line := self._lines.pop(who, None):
                line.connection.abort()

    async def _line(self, who: Identity) -> _Line:
        if who not in self._lines:
            name = f"side requests {len(self.transcripts) + 1}"
            transcript = self.transcripts.setdefault(who, Transcript(name, self._game))
            connection = await self._dialer.open(transcript, self._rng)
            line = self._lines[who] = _Line(connection)
            connection.on_push = line.pushes.append
            await connection.hello(who)
        return self._lines[who]

    def _dropped(self, who: Identity) -> None:
        self.drops += 1
        self.hang_up(who)
