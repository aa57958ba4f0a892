"""Makes a soak's players, and deletes them once it is done with them."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from random import Random

from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.retry import through_outages
from patternhall.tools.soak.transcript import Transcript
from patternhall.tools.soak.violation import Halt

DELETE_SECONDS = 15
AT_ONCE = 16


class Guests:
    def __init__(self, dialer: Dialer) -> None:
        self._dialer = dialer
        self._made: set[Identity] = set()
        self._turns = asyncio.Semaphore(AT_ONCE)
        self.left_behind = 0
        """How many could not be deleted."""

    def new(self) -> Identity:
        self._made.add(identity := Identity())
        return identity

    async def delete(self, identities: Iterable[Identity]) -> None:
        """Deletes these players, with their games and their places in every ranking."""
        doomed = set(identities)
        with suppress(TimeoutError):
            async with asyncio.timeout(DELETE_SECONDS):
                await asyncio.gather(*map(self._delete, doomed))
        self.left_behind += sum(identity.token is not None for identity in doomed)
        self._made -= doomed

    async def delete_all(self) -> None:
        await self.delete(self._made)

    async def _delete(self, identity: Identity) -> None:
        async with self._turns:
            if identity.token:
                await through_outages(lambda: self._ask_to_delete(identity))

    async def _ask_to_delete(self, identity: Identity) -> None:
        connection = await self._dialer.open(Transcript("guest"), Random())
        try:
            await connection.hello(identity)
            await connection.ask({"type": "delete_player", "games": True})
        except Halt as refusal:
            # After `bad_token`, only the reply to an earlier attempt was lost.
            if "bad_token" not in str(refusal):
                return
        finally:
            connection.abort()
        identity.token = None
