"""Which entrants are away, and since when. Every node knows this for itself."""

from collections.abc import Collection, Container, Set

from patternhall.server.base.clock import Clock
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.peers import Peers

SETTLE_SECONDS = 5.0
"""After meeting another node, the time that it takes to learn who is connected there."""


class Whereabouts:
    def __init__(self, clock: Clock, peers: Peers, online: Container[str]) -> None:
        self._clock, self._peers, self._online = clock, peers, online
        self.changed: Signal[str] = Signal()
        """The code of a tournament, one of whose entrants has come or gone."""
        self._born_ms = clock.wall_ms()
        self._settled_at = 0.0
        self._entrants: dict[str, Set[str]] = {}
        self._tournaments_of: dict[str, dict[str, None]] = {}
        self._left_ms: dict[str, int] = {}
        peers.met.listen(self._met)

    @property
    def sure(self) -> bool:
        """Whether those who seem away are."""
        peers = self._peers
        hears_all = peers.holds() and all(map(peers.reaches, peers.others))
        return hears_all and self._clock.now() >= self._settled_at

    def away(self, players: Collection[str]) -> dict[str, int]:
        """Those who are away, and since when. Safe on the store's threads.

        Whoever was not seen to go counts as having gone when this node started.
        """
        return {p: self._left_ms.get(p, self._born_ms) for p in players if p not in self._online}

    def watch(self, code: str, entrants: Set[str]) -> None:
        """Watch these entrants of a tournament, and no others."""
        before = self._entrants.pop(code, frozenset())
        if entrants:
            self._entrants[code] = entrants
        for player in entrants - before:
            self._tournaments_of.setdefault(player, {})[code] = None
        for player in before - entrants:
            del self._tournaments_of[player][code]
            if not self._tournaments_of[player]:
                del self._tournaments_of[player]
                self._left_ms.pop(player, None)

    def came_or_went(self, player: str) -> None:
        for code in self._tournaments_of.get(player, ()):
            self._left_ms[player] = self._clock.wall_ms()
            self.changed.emit(code)

    def _met(self, peer: str) -> None:
        self._settled_at = self._clock.now() + SETTLE_SECONDS
