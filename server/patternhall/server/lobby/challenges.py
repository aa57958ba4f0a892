"""Open challenges, and telling their players of them.

A challenge is a waiting room, so it is stored, recovered and moved as any room is. Its owner
describes it to all nodes, and each tells its own connections.
"""

from patternhall.protocol.challenges import Challenged, ChallengeEnded
from patternhall.protocol.codec import encode
from patternhall.protocol.values import Player
from patternhall.server.base.clock import Clock
from patternhall.server.cluster.messages import ChallengeEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.players.presence import OpenChallenge
from patternhall.server.rooms.create import RoomSpec
from patternhall.server.rooms.phases import UNLOADED
from patternhall.server.rooms.room import Room
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import Session


class Challenges:
    def __init__(self, clock: Clock, peers: Peers, connections: Connections) -> None:
        self._clock, self._connections = clock, connections
        self._open: Replicated[OpenChallenge] = Replicated(peers, ChallengeEntry)
        self._against: dict[str, dict[str, OpenChallenge]] = {}
        """By the challenged player, and then by room."""
        self._open.changed.listen(self._changed)
        connections.greeted.listen(self._greeted)

    def __len__(self) -> int:
        return len(self._open)

    def same_as(self, spec: RoomSpec, challenged_id: str) -> str | None:
        """The room of an open challenge that this one would only repeat."""
        wanted = spec.creator, spec.mode.facts.game, spec.options
        for other in self._against.get(challenged_id, {}).values():
            if (other.challenger.id, other.game, other.options) == wanted:
                return other.room
        return None

    def rooms_between(self, challenger_id: str, challenged_id: str) -> list[str]:
        against = self._against.get(challenged_id, {})
        return [code for code, it in against.items() if it.challenger.id == challenger_id]

    def follow(self, room: Room) -> None:
        """Keep a challenge in step with its room.

        Call when a challenge's room may have changed, or leaves memory.
        """
        head, created = room.state.head, room.state.head.created
        if head.closed:
            self._open.remove(room.code, head.closed_as or "withdrawn")
        elif all(head.seats):
            self._open.remove(room.code, "accepted")
        elif room.phase in UNLOADED:
            self._open.remove(room.code)
        elif room.code not in self._open.own:
            card, challenged = room.viewers.cards[0], created.reserved[1]
            assert card and challenged
            left_ms = round((room.game_clock.challenge_ends_at - self._clock.now()) * 1000)
            challenge = OpenChallenge(
                room=room.code,
                game=created.game,
                mode=created.mode,
                options=created.options,
                challenger=Player(card.id, card.name, card.kind == "bot"),
                challenged_id=challenged.id,
                until_ms=self._clock.wall_ms() + left_ms,
            )
            self._open.put(room.code, challenge)

    def _changed(
        self, code: str, before: OpenChallenge | None, after: OpenChallenge | None, why: str | None
    ) -> None:
        if after:
            self._against.setdefault(after.challenged_id, {})[code] = after
            if not before:
                self._connections.send_to(after.challenged_id, self._push(after))
        elif before:
            del self._against[before.challenged_id][code]
            if not self._against[before.challenged_id]:
                del self._against[before.challenged_id]
        # Without a reason, the room is only on its way to another node.
        if before and why:
            for player_id in (before.challenger.id, before.challenged_id):
                self._connections.send_to(player_id, encode(ChallengeEnded(code, why)))

    def _greeted(self, session: Session) -> None:
        for challenge in self._against.get(session.player.id, {}).values():
            session.send(self._push(challenge))

    def _push(self, it: OpenChallenge) -> bytes:
        left_ms = max(0, it.until_ms - self._clock.wall_ms())
        return encode(Challenged(it.room, it.game, it.mode, it.options, it.challenger, left_ms))
