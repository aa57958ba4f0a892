"""The list of public rooms, and the pages of it that connections follow.

Each node tells the others of its own public rooms, and lists theirs too.
"""

from collections.abc import Callable
from typing import NamedTuple

from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import LobbyChanged
from patternhall.protocol.values import Listing
from patternhall.server.cluster.messages import PublicRoom, PublicRoomEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.context import Context
from patternhall.server.limits.payers import Payer, spread
from patternhall.server.sessions.pusher import Pusher
from patternhall.server.sessions.session import Session

PAGE_SIZE = 50
ROOMS_PER_PLAYER = 3
ROOMS_PER_ADDRESS = 10
"""So many come first, and so many more only after everyone else's first ones."""
LISTINGS_PER_QUERY = 500


class Filter(NamedTuple):
    game: str | None
    mode: str | None
    status: str | None
    each: int | None = None
    """A page has this many waiting rooms, and as many running ones."""


class Lobby:
    def __init__(self, context: Context, peers: Peers, opener_of: Callable[[str], Payer]) -> None:
        self._opener_of = opener_of
        self._rooms: Replicated[PublicRoom] = Replicated(peers, PublicRoomEntry)
        self._selections: dict[Filter, list[Listing]] = {}
        self.pusher = Pusher(context, self._build, encode)
        self._rooms.changed.listen(self._changed)

    def __len__(self) -> int:
        return len(self._rooms)

    def __contains__(self, code: object) -> bool:
        return isinstance(code, str) and self._rooms.get(code) is not None

    def publish(self, code: str, listing: Listing | None) -> None:
        own = self._rooms.own.get(code)
        if listing is None:
            self._rooms.remove(code)
        elif own is None or own.listing != listing:
            known = self._rooms.get(code)
            opener = known.opener if known else self._opener_of(code)
            self._rooms.put(code, PublicRoom(listing, opener))

    def cost(self, wanted: Filter) -> int:
        """Give the cost of a page just now, in look-ups."""
        known = all(part in self._selections for part in _parts(wanted))
        return 1 if known else 1 + len(self) // LISTINGS_PER_QUERY

    def follow(self, session: Session, wanted: Filter, number: int) -> LobbyChanged:
        page = self._page(wanted, number)
        self.pusher.follow(session, (wanted, number), page)
        return page

    def _changed(
        self, code: str, before: PublicRoom | None, after: PublicRoom | None, why: str | None
    ) -> None:
        self._selections.clear()
        self.pusher.all_changed()

    async def _build(self, key: tuple[Filter, int]) -> LobbyChanged:
        return self._page(*key)

    def _page(self, wanted: Filter, number: int) -> LobbyChanged:
        size, rooms, total = wanted.each or PAGE_SIZE, [], 0
        for part in _parts(wanted):
            if part not in self._selections:
                self._selections[part] = self._select(part.game, part.mode, part.status)
            rooms += self._selections[part][number * size : (number + 1) * size]
            total += len(self._selections[part])
        return LobbyChanged(rooms, total)

    def _select(self, game: str | None, mode: str | None, status: str | None) -> list[Listing]:
        matching = [
            room
            for room in self._rooms.values()
            if game in (None, room.listing.game)
            and mode in (None, room.listing.mode)
            and status in (None, room.listing.status)
        ][::-1]
        matching.sort(key=lambda room: room.listing.status != "waiting")
        listings = {room.listing.room: room.listing for room in matching}
        openers = {room.listing.room: room.opener for room in matching}
        return [listings[code] for code in spread(openers, ROOMS_PER_PLAYER, ROOMS_PER_ADDRESS)]


def _parts(wanted: Filter) -> list[Filter]:
    """The lists from which a page is put together."""
    statuses = ("waiting", "playing") if wanted.each and not wanted.status else (wanted.status,)
    return [Filter(wanted.game, wanted.mode, status) for status in statuses]
