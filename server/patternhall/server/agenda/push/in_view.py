"""Which players have a page in view, on any node."""

from patternhall.server.cluster.messages import InViewEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import Session


class InView:
    """A connection counts as a page in view until it says that it is hidden."""

    def __init__(self, peers: Peers, connections: Connections) -> None:
        self._connections = connections
        self._players: Replicated[bool] = Replicated(peers, InViewEntry)
        self._hidden: set[Session] = set()
        connections.greeted.listen(lambda session: self.note(session, visible=True))
        connections.closed.listen(lambda session: self.note(session, visible=False))

    def __contains__(self, player_id: object) -> bool:
        return isinstance(player_id, str) and bool(self._players.get(player_id))

    def note(self, session: Session, visible: bool) -> None:
        if visible or session.gone:
            self._hidden.discard(session)
        else:
            self._hidden.add(session)
        player_id = session.player.id
        if self._hidden.issuperset(self._connections.of(player_id)):
            self._players.remove(player_id)
        elif player_id not in self._players.own:
            self._players.put(player_id, True)
