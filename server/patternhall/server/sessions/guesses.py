"""Room codes that a connection has not shown that it knows.

They are settled in order of arrival, a few at a time for each address, and the limit on wrong codes
is checked as each is answered. So it holds however many come at once, and a class that types one
right code together is not refused.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.server.base.ids import is_room_code
from patternhall.server.context import Context
from patternhall.server.limits.rates import over_limit
from patternhall.server.rooms.recovery import no_room
from patternhall.server.store import rooms

READS_PER_ALLOWANCE = 12
"""Nodes hear of each other's wrong codes between reads, so one read must not spend it all."""
MOST_PER_READ = 500


class Guess(NamedTuple):
    right: Callable[[], None]
    refuse: Callable[[Refusal], None]
    """Must charge `wrong_codes` for `no_room`."""


@dataclass(slots=True)
class _Waiting:
    by_code: dict[str, list[Guess]] = field(default_factory=dict)
    size: int = 0


class Guesses:
    def __init__(self, context: Context, in_memory: Container[str]) -> None:
        self._context, self._in_memory = context, in_memory
        self._waiting: dict[str, _Waiting] = {}
        share = context.settings.wrong_codes_per_minute // READS_PER_ALLOWANCE
        self._per_read = max(1, min(share, MOST_PER_READ))

    def waits_for(self, address: str, code: str) -> bool:
        """Whether the address has a guess at this code waiting.

        If so, a later request for that room must queue too, to stay in order.
        """
        return address in self._waiting and code in self._waiting[address].by_code

    def settle(self, address: str, code: str, guess: Guess) -> None:
        context, waiting = self._context, self._waiting.get(address)
        if waiting is None:
            if code in self._in_memory or context.rates.wrong_codes.refusal(address):
                return self._answer(address, guess, exists=True)
            self._waiting[address] = _Waiting({code: [guess]}, 1)
            context.spawn(self._work_through(address))
        elif waiting.size >= context.settings.pending_requests:
            guess.refuse(over_limit(context.settings, "pending_requests", wait=1))
        else:
            waiting.by_code.setdefault(code, []).append(guess)
            waiting.size += 1
        return None

    async def _work_through(self, address: str) -> None:
        waiting = self._waiting[address]
        try:
            while waiting.by_code:
                await self._settle_some(address, waiting)
        finally:
            del self._waiting[address]

    async def _settle_some(self, address: str, waiting: _Waiting) -> None:
        context = self._context
        codes = list(islice(waiting.by_code, self._per_read))
        found = {code for code in codes if code in self._in_memory}
        unknown = [code for code in codes if code not in found and is_room_code(code)]
        failure = context.rates.wrong_codes.refusal(address)
        if unknown and not failure:
            try:
                found |= await context.store.read(partial(rooms.existing, codes=unknown))
            except Exception as problem:
                failure = context.as_refusal(problem)
        for code in codes:
            guesses = waiting.by_code.pop(code)
            waiting.size -= len(guesses)
            for guess in guesses:
                if failure:
                    guess.refuse(failure)
                else:
                    self._answer(address, guess, code in found)

    def _answer(self, address: str, guess: Guess, exists: bool) -> None:
        """Answer a guess at a room's code.

        One who has guessed too often is refused, right or wrong: else it would tell which.
        """
        if refusal := self._context.rates.wrong_codes.refusal(address):
            guess.refuse(refusal)
        elif exists:
            guess.right()
        else:
            guess.refuse(no_room())
