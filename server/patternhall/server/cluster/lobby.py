"""One lobby: each node tells the others of its own public rooms, and lists theirs."""

from typing import TYPE_CHECKING

from patternhall.protocol.values import Listing
from patternhall.server.cluster.messages import Listed
from patternhall.server.lobby.lobby import Lobby

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node


class SharedLobby(Lobby):
    def __init__(self, node: "Node") -> None:
        super().__init__(node.clock)
        self._node = node
        self._own: dict[str, Listing] = {}
        self._theirs: dict[str, dict[str, Listing]] = {}
        """By node: while a room moves, two may list it for a moment."""

    def publish(self, code: str, listing: Listing | None) -> None:
        if self._own.get(code) != listing:
            self._note(self._own, code, listing)
            self._node.links.send_to_all(Listed(code, listing))

    def hear(self, peer: str, message: Listed) -> None:
        self._note(self._theirs.setdefault(peer, {}), message.room, message.listing)

    def met(self, peer: str) -> None:
        for code, listing in self._own.items():
            self._node.links.send(peer, Listed(code, listing))

    def parted(self, peer: str) -> None:
        listings = self._theirs.pop(peer, {})
        for code in list(listings):
            self._note(listings, code, None)

    def _note(self, listings: dict[str, Listing], code: str, listing: Listing | None) -> None:
        if listing:
            listings[code] = listing
        else:
            listings.pop(code, None)
            rest = (self._own, *self._theirs.values())
            listing = next((others[code] for others in rest if code in others), None)
        super().publish(code, listing)
