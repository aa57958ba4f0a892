"""Everyone's place in the queue, as their connections and the home page are told of it.

Matches are made from the store (`matchmaker`). This is the copy in memory, so a place ends here
as soon as its node is out of reach.
"""

from collections import Counter

from msgspec.structs import asdict

from patternhall.protocol.agenda import AgendaSearch
from patternhall.protocol.codec import encode
from patternhall.protocol.presence import Queued, Unqueued
from patternhall.server.base.clock import Clock
from patternhall.server.cluster.messages import PlaceEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.players.presence import ShownPlace
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import Session


class Places:
    def __init__(self, clock: Clock, peers: Peers, connections: Connections) -> None:
        self._clock, self._connections = clock, connections
        self.by_player: Replicated[ShownPlace] = Replicated(peers, PlaceEntry)
        self.everyone: Counter[str] = Counter()
        """By game, as are the next two."""
        self.bots: Counter[str] = Counter()
        self.mixed_bots: Counter[str] = Counter()
        self.by_player.changed.listen(self._changed)
        connections.greeted.listen(self._greeted)

    def _changed(
        self, player_id: str, before: ShownPlace | None, after: ShownPlace | None, why: str | None
    ) -> None:
        for place, step in ((before, -1), (after, 1)):
            if place:
                self.everyone[place.game] += step
                self.bots[place.game] += step * place.bot
                self.mixed_bots[place.game] += step * (place.bot and place.mixed)
        message = self._push(after) if after else encode(Unqueued(why or "disconnected"))
        self._connections.send_to(player_id, message)

    def _greeted(self, session: Session) -> None:
        if place := self.by_player.get(session.player.id):
            session.send(self._push(place))

    def _push(self, place: ShownPlace) -> bytes:
        return encode(Queued(**asdict(shown_search(place, self._clock.wall_ms()))))


def shown_search(place: ShownPlace, now_ms: int) -> AgendaSearch:
    waited_ms, until_ms = max(0, now_ms - place.since_ms), place.offered_until_ms
    return AgendaSearch(
        game=place.game,
        mixed=place.mixed,
        ask=place.ask,
        waited_ms=waited_ms,
        aborts=place.aborts,
        delay_ms=max(0, place.delay_ms - waited_ms),
        offer_ms=None if until_ms is None else max(0, until_ms - now_ms),
    )
