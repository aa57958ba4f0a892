"""A queue in which whoever has had least goes next: first by address, then by player.

It is start-time fair queuing. A newcomer waits for nothing that others have queued, however much
that is, and cannot save up turns by staying away.
"""

import heapq
from collections.abc import Container, Hashable, Iterator
from itertools import count
from typing import Generic, TypeVar

from cachetools import FIFOCache

from patternhall.server.base.clock import Clock
from patternhall.server.limits.payers import Payer

K = TypeVar("K", bound=Hashable)
T = TypeVar("T", bound=Hashable)
Order = tuple[float, ...]

REMEMBERED = 4096
"""Keys whose use is kept. Forgetting one forgives it a single turn."""
_URGENT = ""
"""Stands in for the player of an address's urgent items."""


class _Heap(Generic[K]):
    """Least order first, with removal."""

    def __init__(self) -> None:
        self._heap: list[tuple[Order, int, K]] = []
        self._tickets: dict[K, int] = {}
        self._numbers = count()

    def __len__(self) -> int:
        return len(self._tickets)

    def add(self, key: K, order: Order) -> None:
        self._tickets[key] = ticket = next(self._numbers)
        heapq.heappush(self._heap, (order, ticket, key))

    def discard(self, key: K) -> None:
        self._tickets.pop(key, None)
        if len(self._heap) > 2 * len(self._tickets):
            self._heap = [item for item in self._heap if self._tickets.get(item[2]) == item[1]]
            heapq.heapify(self._heap)

    def first(self) -> K:
        while self._tickets.get(self._heap[0][2]) != self._heap[0][1]:
            heapq.heappop(self._heap)
        return self._heap[0][2]

    def pop(self, but: Container[K] = ()) -> tuple[Order, K]:
        passed = []
        while self.first() in but:
            passed.append(heapq.heappop(self._heap))
        order, _, key = heapq.heappop(self._heap)
        del self._tickets[key]
        for item in passed:
            heapq.heappush(self._heap, item)
        return order, key


class _Turns:
    """Whose turn it is, among addresses or among the players of one."""

    def __init__(self) -> None:
        self.since: dict[str, float] = {}
        """Those who wait for a turn, longest first."""
        self._waiting: _Heap[str] = _Heap()
        self._used: FIFOCache[str, float] = FIFOCache(REMEMBERED)
        self._level = 0.0
        """What the last to be served had used."""

    def enter(self, key: str, now: float) -> None:
        if key not in self.since:
            self.since[key] = now
            self._waiting.add(key, (key != _URGENT, max(self._level, self._used.get(key, 0.0))))

    def leave(self, key: str) -> None:
        self.since.pop(key, None)
        self._waiting.discard(key)

    def first(self) -> str:
        return self._waiting.first()

    def take(self, but: Container[str] = ()) -> str:
        (_, used), key = self._waiting.pop(but)
        del self.since[key]
        if key != _URGENT:
            self._level = max(self._level, used)
        return key

    def charge(self, key: str, cost: float) -> None:
        self._used[key] = max(self._level, self._used.get(key, 0.0)) + cost


class _Line(Generic[T]):
    """What one address has queued."""

    def __init__(self) -> None:
        self.turns = _Turns()
        self.items: dict[str, _Heap[T]] = {}
        self.size = 0
        self.taken: str | None = None
        """The player whose item is between `take` and `served`."""


class FairQueue(Generic[T]):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turns = _Turns()
        self._lines: dict[str, _Line[T]] = {}
        self._places: dict[T, Payer] = {}

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, item: object) -> bool:
        return item in self._places

    def __iter__(self) -> Iterator[T]:
        """Yield the items, oldest first."""
        return iter(self._places)

    @property
    def ready(self) -> bool:
        """Whether there is something to `take`."""
        return bool(self._turns.since)

    @property
    def addresses(self) -> int:
        return len(self._lines)

    def size(self, address: str) -> int:
        line = self._lines.get(address)
        return line.size if line else 0

    def lag(self, payer: Payer) -> float:
        """Seconds without a turn: of this player, or of the address that has waited longest."""
        now, line = self._clock.now(), self._lines.get(payer.address)
        own = line.turns.since.get(payer.player, now) if line else now
        return now - min(own, next(iter(self._turns.since.values()), now))

    def add(self, item: T, payer: Payer, order: Order = (), urgent: bool = False) -> None:
        """Queue an item.

        `order` sorts one player's items. An urgent one goes before the rest of its address's.
        """
        address, player = self._places[item] = payer._replace(player=_URGENT) if urgent else payer
        line = self._lines.get(address) or self._lines.setdefault(address, _Line())
        if player not in line.items:
            line.items[player] = _Heap()
        line.items[player].add(item, order)
        line.size += 1
        self._settle(address, player)

    def discard(self, item: T) -> None:
        if place := self._places.pop(item, None):
            line = self._lines[place.address]
            line.items[place.player].discard(item)
            line.size -= 1
            self._settle(*place)

    def next_of(self, address: str) -> T | None:
        line = self._lines.get(address)
        return line.items[line.turns.first()].first() if line and line.turns.since else None

    def take(self, but: Container[str] = ()) -> T:
        """The next item of any address but those. Its address gets no other until `served`."""
        line = self._lines[self._turns.take(but)]
        line.taken = line.turns.take()
        _, item = line.items[line.taken].pop()
        line.size -= 1
        del self._places[item]
        return item

    def served(self, address: str, cost: float) -> None:
        line = self._lines[address]
        player, line.taken = line.taken, None
        assert player is not None
        self._turns.charge(address, cost)
        line.turns.charge(player, cost)
        self._settle(address, player)

    def _settle(self, address: str, player: str) -> None:
        """Give a place in the turns to those who have something queued, and forget the others."""
        line, now = self._lines[address], self._clock.now()
        if player != line.taken:
            if line.items[player]:
                line.turns.enter(player, now)
            else:
                del line.items[player]
                line.turns.leave(player)
        if line.taken is None:
            if line.size:
                self._turns.enter(address, now)
            else:
                del self._lines[address]
                self._turns.leave(address)
