"""The list of public rooms, and the pages of it that connections follow.

Each node tells the others of its own public rooms, and lists theirs too.

Changes only mark the list. Every so often each distinct page is built and encoded once, and sent
if it differs, so a busy lobby costs pages + viewers, never viewers × changes.
"""

from collections.abc import Callable
from typing import NamedTuple

from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import LobbyChanged
from patternhall.protocol.values import Listing
from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.cluster.messages import Listed
from patternhall.server.cluster.peers import Peers
from patternhall.server.limits.payers import Payer, spread
from patternhall.server.rooms.calls import Viewer

PAGE_SIZE = 50
ROOMS_PER_PLAYER = 3
ROOMS_PER_ADDRESS = 10
"""So many come first, and so many more only after everyone else's first ones."""
LISTINGS_PER_QUERY = 500
PUSH_SECONDS = 0.25
PUSHES_PER_SECOND = 500
"""With more viewers than this allows, each hears less often."""


class Filter(NamedTuple):
    game: str | None
    mode: str | None
    status: str | None


class Lobby:
    def __init__(self, clock: Clock, peers: Peers, opener_of: Callable[[str], Payer]) -> None:
        self._clock, self._peers, self._opener_of = clock, peers, opener_of
        self._openers: dict[str, Payer] = {}
        self._own: dict[str, Listing] = {}
        self._theirs: dict[str, dict[str, Listing]] = {}
        """By node: while a room moves, two may list it for a moment."""
        self._listings: dict[str, Listing] = {}
        self._selections: dict[Filter, list[Listing]] = {}
        self._following: dict[Viewer, tuple[Filter, int, LobbyChanged]] = {}
        """Each viewer's filter and page number, and what it was last told."""
        self.alarm = Alarm(clock, self._push)
        peers.listen(Listed, self._hear)
        peers.met.listen(self._met)
        peers.parted.listen(self._parted)

    def __len__(self) -> int:
        return len(self._listings)

    def __contains__(self, code: object) -> bool:
        return code in self._listings

    @property
    def viewers(self) -> int:
        return len(self._following)

    def publish(self, code: str, listing: Listing | None) -> None:
        if self._own.get(code) != listing:
            opener = self._opener_of(code)
            self._note(self._own, code, listing, opener)
            self._peers.send_to_all(Listed(code, listing, *opener))

    def cost(self, wanted: Filter) -> int:
        """In look-ups, of a page just now."""
        return 1 if wanted in self._selections else 1 + len(self) // LISTINGS_PER_QUERY

    def follow(self, viewer: Viewer, wanted: Filter, number: int) -> LobbyChanged:
        page = self._page(wanted, number)
        if not viewer.gone:
            self._following[viewer] = wanted, number, page
        return page

    def unfollow(self, viewer: Viewer) -> None:
        self._following.pop(viewer, None)
        if not self._following:
            self.alarm.cancel()

    def _hear(self, peer: str, message: Listed) -> None:
        code = message.room
        opener = Payer(message.address or code, message.player or code)
        self._note(self._theirs.setdefault(peer, {}), code, message.listing, opener)

    def _met(self, peer: str) -> None:
        for code, listing in self._own.items():
            self._peers.send(peer, Listed(code, listing, *self._openers[code]))

    def _parted(self, peer: str) -> None:
        listings = self._theirs.pop(peer, {})
        for code in list(listings):
            self._note(listings, code, None)

    def _note(
        self,
        listings: dict[str, Listing],
        code: str,
        listing: Listing | None,
        opener: Payer | None = None,
    ) -> None:
        if listing and opener:
            listings[code] = listing
            self._openers.setdefault(code, opener)
        else:
            listings.pop(code, None)
            rest = (self._own, *self._theirs.values())
            listing = next((others[code] for others in rest if code in others), None)
        if self._listings.get(code) == listing:
            return
        if listing is None:
            del self._listings[code], self._openers[code]
        else:
            self._listings[code] = listing
        self._selections.clear()
        if self._following:
            wait = max(PUSH_SECONDS, len(self._following) / PUSHES_PER_SECOND)
            self.alarm.ring_by(self._clock.now() + wait)

    def _page(self, wanted: Filter, number: int) -> LobbyChanged:
        selection = self._selections.get(wanted)
        if selection is None:
            selection = self._selections[wanted] = self._select(*wanted)
        start = number * PAGE_SIZE
        return LobbyChanged(selection[start : start + PAGE_SIZE], len(selection))

    def _select(self, game: str | None, mode: str | None, status: str | None) -> list[Listing]:
        matching = [
            listing
            for listing in reversed(self._listings.values())
            if game in (None, listing.game)
            and mode in (None, listing.mode)
            and status in (None, listing.status)
        ]
        matching.sort(key=lambda listing: listing.status != "waiting")
        openers = {listing.room: self._openers[listing.room] for listing in matching}
        codes = spread(openers, ROOMS_PER_PLAYER, ROOMS_PER_ADDRESS)
        return [self._listings[code] for code in codes]

    def _push(self) -> None:
        pages: dict[tuple[Filter, int], tuple[LobbyChanged, bytes]] = {}
        for viewer, (wanted, number, told) in self._following.items():
            if (wanted, number) not in pages:
                page = self._page(wanted, number)
                pages[wanted, number] = page, encode(page)
            page, message = pages[wanted, number]
            if page != told:
                self._following[viewer] = wanted, number, page
                viewer.send(message)
