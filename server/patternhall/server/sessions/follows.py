"""How many rooms each connection and each address follows, and what gives way when it is too many.

A followed room stays in memory and sends updates, so a finished one counts as well.
"""

from collections import Counter
from collections.abc import Callable
from typing import Protocol

from patternhall.server.config.settings import Settings
from patternhall.server.limits.rates import over_limit
from patternhall.server.rooms.calls import Viewer

ALWAYS_ALLOWED = 3
"""Rooms that a connection may follow whatever its neighbours do."""
NEIGHBOURS_PER_MOVE = 16
"""Sending an update to this many costs about as much as the move did."""


class Follower(Viewer, Protocol):
    address: str
    following: dict[str, bool]
    """The rooms that send it updates, oldest first, and whether each is unfinished."""


class _Address:
    __slots__ = ("all", "by_room", "unfinished")

    def __init__(self) -> None:
        self.by_room: Counter[str] = Counter()
        self.all = self.unfinished = 0


class Follows:
    def __init__(self, settings: Settings, detach: Callable[[str, Viewer], None]) -> None:
        self._settings, self._detach = settings, detach
        self._addresses: dict[str, _Address] = {}
        self._asked: dict[Follower, dict[str, int | None]] = {}
        """The rooms that each has asked to follow, with the request's id, until they answer."""
        self._asked_from: Counter[str] = Counter()

    def move_cost(self, address: str, code: str) -> int:
        """What a move costs, by how many connections follow its room.

        Only the mover's own address counts, so that no stranger can slow a game by watching.
        """
        counts = self._addresses.get(address)
        return 1 + counts.by_room.get(code, 0) // NEIGHBOURS_PER_MOVE if counts else 1

    def ask(self, follower: Follower, code: str, request_id: int | None) -> None:
        """Raises Refusal if it may not follow one more room."""
        settings, following = self._settings, follower.following
        if follower.gone or code in following:
            return
        asked = self._asked.get(follower, {})
        if code in asked:
            return
        waiting = len(asked)
        most = settings.rooms_per_connection - waiting
        if len(following) >= most and sum(following.values()) >= most:
            raise over_limit(settings, "rooms_per_connection", "leave one")
        counts = self._addresses.get(follower.address)
        taken = self._asked_from[follower.address] + (counts.unfinished if counts else 0)
        crowded = taken >= settings.rooms_per_address
        if crowded and sum(following.values()) + waiting >= ALWAYS_ALLOWED:
            raise over_limit(settings, "rooms_per_address", "leave one")
        self._asked[follower] = asked
        asked[code] = request_id
        self._asked_from[follower.address] += 1

    def refused(self, follower: Follower, request_id: int | None) -> None:
        asked = self._asked.get(follower, {})
        for code in [code for code, its_id in asked.items() if its_id == request_id]:
            self._answered(follower, code)

    def add(self, follower: Follower, code: str, unfinished: bool) -> None:
        self._answered(follower, code)
        if follower.gone:
            return
        address, following = follower.address, follower.following
        counts = self._addresses.get(address) or self._addresses.setdefault(address, _Address())
        before = following.get(code)
        following[code] = unfinished
        counts.unfinished += unfinished - bool(before)
        if before is None:
            counts.all += 1
            counts.by_room[code] += 1
            self._give_way(follower, counts, code)

    def remove(self, follower: Follower, code: str) -> None:
        unfinished = follower.following.pop(code, None)
        if unfinished is None:
            return
        counts = self._addresses[follower.address]
        counts.all -= 1
        counts.unfinished -= unfinished
        counts.by_room[code] -= 1
        if not counts.by_room[code]:
            del counts.by_room[code]
        if not counts.all:
            del self._addresses[follower.address]

    def closed(self, follower: Follower) -> None:
        for code in list(self._asked.get(follower, ())):
            self._answered(follower, code)
        for code in list(follower.following):
            self._let_go(follower, code)

    def _answered(self, follower: Follower, code: str) -> None:
        asked, address = self._asked.get(follower, {}), follower.address
        if code in asked:
            del asked[code]
            self._asked_from[address] -= 1
            if not asked:
                del self._asked[follower]
            if not self._asked_from[address]:
                del self._asked_from[address]

    def _give_way(self, follower: Follower, counts: _Address, newest: str) -> None:
        settings, following = self._settings, follower.following
        over = max(
            len(following) - settings.rooms_per_connection,
            min(len(following) - ALWAYS_ALLOWED, counts.all - settings.rooms_per_address),
        )
        if over > 0:
            finished = [code for code, live in following.items() if not live and code != newest]
            for code in finished[:over]:
                self._let_go(follower, code)

    def _let_go(self, follower: Follower, code: str) -> None:
        self._detach(code, follower)
        self.remove(follower, code)
