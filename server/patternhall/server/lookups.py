"""Reads that a client asks for. Each is charged first, and then waits for its turn.

An address has one under way at a time, and all of them together leave the store a reader free. So
`hello` and loading a room, which read the store directly, never wait behind a look-up. An address
reads for at most a fifth of the time. A look-up whose sender has gone is dropped.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cachetools import TTLCache
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.server.base.clock import Clock
from patternhall.server.limits.fair_queue import FairQueue
from patternhall.server.limits.payers import Payer
from patternhall.server.limits.rates import Rates
from patternhall.server.store.interface import READERS, Store, T, Work

AT_ONCE = READERS - 1
MAX_WAITING = 100_000
SHARE = 0.2
"""Of the time, the most for which one address keeps a reader busy. A read holds Python's lock for
much of its time, so this also bounds what a read that was charged too little can do to moves."""
CREDIT_SECONDS = 5.0
"""Over which `SHARE` is measured."""


@dataclass(frozen=True, slots=True, eq=False)
class _Lookup:
    payer: Payer
    work: Work[Any]
    cost: int
    guess: bool
    gone: Callable[[], bool]
    done: Deferred[Any]


class Lookups:
    def __init__(self, clock: Clock, store: Store, rates: Rates, paced: bool) -> None:
        self._clock, self._store, self._rates, self._paced = clock, store, rates, paced
        self._queue: FairQueue[_Lookup] = FairQueue(clock)
        self._running = 0
        self._starting = False
        self._rested_at: TTLCache[str, float] = TTLCache(MAX_WAITING, 2 * CREDIT_SECONDS, clock.now)
        """When each address will have made up for its reads: two credits from now at the most."""

    def __len__(self) -> int:
        return len(self._queue) + self._running

    def read(
        self,
        asker: str,
        work: Work[T],
        cost: int = 1,
        guess: bool = False,
        gone: Callable[[], bool] = lambda: False,
    ) -> Deferred[T]:
        """Charge for a read and queue it, or raise Refusal.

        `asker` is a player's id, or over HTTP an address. `guess` is for a read by a secret code:
        once the address has tried too many wrong ones it is refused, whatever it found. The caller
        charges `wrong_codes` for a wrong one, at once.
        """
        payer = self._rates.payers.of(asker)
        if guess:
            self._rates.wrong_codes.check(payer.address)
        if len(self._queue) >= MAX_WAITING:
            raise unavailable("too many look-ups are waiting")
        if cost:
            self._rates.queries.spend(asker, cost)
        lookup = _Lookup(payer, work, max(cost, 1), guess, gone, Deferred())
        self._queue.add(lookup, payer)
        self._start()
        return lookup.done

    def _start(self) -> None:
        if self._starting:  # A refusal lets its sender ask for the next.
            return
        self._starting = True
        while self._running < AT_ONCE and self._queue.ready:
            lookup = self._queue.take()
            if refusal := self._objection(lookup):
                self._queue.served(lookup.payer.address, 0)
                lookup.done.errback(refusal)
            else:
                self._running += 1
                self._store.read(lookup.work).addBoth(self._ended, lookup, self._clock.now())
        self._starting = False

    def _objection(self, lookup: _Lookup) -> Refusal | None:
        if lookup.gone():
            return unavailable("the connection has closed")
        if lookup.guess:
            return self._rates.wrong_codes.refusal(lookup.payer.address)
        return None

    def _ended(self, outcome: object, lookup: _Lookup, began: float) -> None:
        self._running -= 1
        if refusal := self._objection(lookup):
            lookup.done.errback(refusal)
        elif isinstance(outcome, Failure):
            lookup.done.errback(outcome)
        else:
            lookup.done.callback(outcome)
        until = self._rest(lookup.payer.address, began)
        if until > self._clock.now():
            self._clock.call_at(until, partial(self._served, lookup))
            self._start()
        else:
            self._served(lookup)

    def _rest(self, address: str, began: float) -> float:
        """When the address may read again."""
        now, rested = self._clock.now(), self._rested_at
        if not self._paced:
            return now
        owed = min((now - began) / SHARE, CREDIT_SECONDS)  # An outage is not its doing.
        rested[address] = rested_at = max(rested.get(address, began), began) + owed
        return rested_at - CREDIT_SECONDS

    def _served(self, lookup: _Lookup) -> None:
        self._queue.served(lookup.payer.address, lookup.cost)
        self._start()
