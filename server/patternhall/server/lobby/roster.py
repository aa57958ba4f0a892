"""Who is online, on any node, and which of them can be challenged."""

from collections.abc import Collection, Mapping
from itertools import islice

from msgspec.structs import replace

from patternhall.protocol.values import Player
from patternhall.server.base.clock import Clock
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.messages import VisitEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.players.notices import NameChanged, Notice
from patternhall.server.players.presence import Visit
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import Session

CHECKED_AT_ONCE = 1000
CROWD = 10
"""Each further lot of this many from one address is listed after everyone else's."""
ALWAYS_SORTED = 500
SORTED_PER_SECOND = 10_000
"""A list longer than `ALWAYS_SORTED` is kept for a while, however often it is asked for."""


class Roster:
    """Knows who is online, and who can be challenged.

    A player's choice about challenges is read only when someone wants the list.
    """

    def __init__(self, clock: Clock, peers: Peers, connections: Connections) -> None:
        self._clock, self._connections = clock, connections
        self._visits: Replicated[Visit] = Replicated(peers, VisitEntry)
        self.came_or_went: Signal[str] = Signal()
        self.bots = 0
        self._unchecked: dict[str, Visit] = {}
        self._allowing: set[str] = set()
        self._sorted: list[Player] = []
        self._sorted_until = 0.0
        self._stale = False
        self._visits.changed.listen(self._changed)
        connections.greeted.listen(self._greeted)
        connections.closed.listen(self._closed)

    def __len__(self) -> int:
        return len(self._visits)

    def __contains__(self, player_id: object) -> bool:
        return isinstance(player_id, str) and self._visits.get(player_id) is not None

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged) and (visit := self._visits.own.get(notice.player.id)):
            self._visits.put(notice.player.id, replace(visit, player=notice.player))

    def choice_changed(self, session: Session) -> None:
        """Have every node read a player's choice about challenges again.

        The session may have closed since it asked.
        """
        player = session.player
        self._visits.put(player.id, Visit(player, self._connections.at(session.address)))
        self._closed(session)

    def unchecked(self) -> dict[str, Visit]:
        """Some visits whose player's choice is yet to be read, for `checked`."""
        return dict(islice(self._unchecked.items(), CHECKED_AT_ONCE))

    def checked(self, visits: Mapping[str, Visit], allowing: Collection[str]) -> None:
        for player_id, visit in visits.items():
            if self._unchecked.get(player_id) is visit:
                del self._unchecked[player_id]
                if player_id in allowing:
                    self._allowing.add(player_id)
                    self._stale = True

    def challengeable(self) -> list[Player]:
        """Those who can be challenged: people before bots, and the latest to come first."""
        now = self._clock.now()
        if self._stale and now >= self._sorted_until:
            visits = [v for v in self._visits.values() if v.player.id in self._allowing][::-1]
            visits.sort(key=lambda visit: (visit.player.bot, visit.crowd // CROWD))
            self._sorted, self._stale = [visit.player for visit in visits], False
            self._sorted_until = now + max(0, len(self) - ALWAYS_SORTED) / SORTED_PER_SECOND
        return self._sorted

    def _greeted(self, session: Session) -> None:
        player = session.player
        if player.id not in self._visits.own:
            self._visits.put(player.id, Visit(player, self._connections.at(session.address)))

    def _closed(self, session: Session) -> None:
        if not self._connections.of(session.player.id):
            self._visits.remove(session.player.id)

    def _changed(
        self, player_id: str, before: Visit | None, after: Visit | None, why: str | None
    ) -> None:
        self.bots += bool(after and after.player.bot) - bool(before and before.player.bot)
        self._stale = self._stale or player_id in self._allowing
        self._allowing.discard(player_id)
        if after:
            self._unchecked[player_id] = after
        else:
            self._unchecked.pop(player_id, None)
        if not (before and after):
            self.came_or_went.emit(player_id)
