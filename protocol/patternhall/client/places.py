"""The games that a bot has room for, and the offers that wait for one of them to end."""

import asyncio
from collections.abc import Callable


class Places:
    """The games that a bot has taken on and the offers that wait, by room code.

    A game that has begun cannot wait, so `take` may go over the limit.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self.taken: set[str] = set()
        self.waiting: list[str] = []
        self.closed = False
        self._changed = asyncio.Event()

    @property
    def spare(self) -> bool:
        """Whether there is room for a game that nobody has offered yet."""
        return not self.closed and len(self.taken) + len(self.waiting) < self._limit

    def take(self, code: str) -> None:
        self.taken.add(code)
        self.wake()

    def free(self, code: str) -> None:
        self.taken.discard(code)
        self.wake()

    def withdraw(self, code: str) -> None:
        if code in self.waiting:
            self.waiting.remove(code)
            self.wake()

    def close(self) -> None:
        self.closed = True
        self.wake()

    async def take_in_turn(self, code: str, seconds: float) -> bool:
        """Wait for a free place, and take it.

        Gives False if none came free in that time, the offer was withdrawn, or the places are
        closed.
        """

        def too_late() -> bool:
            return self.closed or code not in self.waiting

        def its_turn() -> bool:
            return self.waiting[0] == code and len(self.taken) < self._limit

        self.waiting.append(code)
        self.wake()
        try:
            async with asyncio.timeout(seconds):
                await self.until(lambda: too_late() or its_turn())
            if too_late():
                return False
        except TimeoutError:
            return False
        finally:
            self.withdraw(code)
        self.take(code)
        return True

    def wake(self) -> None:
        self._changed.set()

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            self._changed.clear()
            await self._changed.wait()
