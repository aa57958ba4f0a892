"""Tells every node whose agendas may have changed, and which rooms have had a move."""

from collections.abc import Iterable

from patternhall.protocol.challenges import Challenged, ChallengeEnded
from patternhall.protocol.codec import encode
from patternhall.protocol.values import Player
from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.messages import AgendasChanged, PausedEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.context import Context
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState

MOVE_SECONDS = 0.2
"""Moves are gathered for this long."""


class Changes:
    """Works out, where a change is stored, what all nodes must hear of it."""

    def __init__(self, context: Context, peers: Peers) -> None:
        self._clock, self._peers = context.clock, peers
        self.heard: Signal[AgendasChanged] = Signal()
        self._moved: dict[str, None] = {}
        self._alarm = Alarm(context.clock, self._tell_moves)
        peers.listen(AgendasChanged, lambda _, change: self.heard.emit(change))
        self._paused: Replicated[bool] = Replicated(peers, PausedEntry)
        self._paused.changed.listen(lambda code, *_: self.heard.emit(AgendasChanged([], [code])))

    def is_paused(self, code: str) -> bool:
        """Whether a room on any node is paused, which its log does not say."""
        return bool(self._paused.get(code))

    def of_pause(self, code: str, paused: bool) -> None:
        if not paused:
            self._paused.remove(code)
        elif code not in self._paused.own:
            self._paused.put(code, True)

    def of_players(self, player_ids: Iterable[str]) -> None:
        """Call once a change to these players' agendas is stored."""
        self._tell(AgendasChanged(players=list(player_ids)))

    def of_room(self, room: Room, before: RoomState | None) -> None:
        """Call once a room has changed. `before` is None if it is new.

        If its state is the same, an offer has changed.
        """
        state = room.state
        if before is None or state is before or state.head is not before.head or state.over:
            players = {*_concerned(state), *(_concerned(before) if before else ())}
            challenged = [] if before else _challenged(room)
            ended = _ended(before, state) if before else []
            self._tell(AgendasChanged(sorted(players), [], challenged, ended))
        # What only its own seat may see is no change to anyone's agenda.
        elif state.match and before.match and state.match.seq != before.match.seq:
            self.of_move(room.code)

    def of_move(self, code: str) -> None:
        if not self._moved:
            self._alarm.ring_by(self._clock.now() + MOVE_SECONDS)
        self._moved[code] = None

    def _tell_moves(self) -> None:
        moved, self._moved = self._moved, {}
        self._tell(AgendasChanged(subjects=list(moved)))

    def _tell(self, change: AgendasChanged) -> None:
        self._peers.send_to_all(change)
        self.heard.emit(change)


def _concerned(state: RoomState) -> list[str]:
    created = state.head.created
    ids = [who.id for who in (*state.head.seats, *created.reserved) if who and not who.level]
    return [*ids, created.creator] if created.creator else ids


def _challenged(room: Room) -> list[tuple[str, bytes]]:
    """The `challenged` that a new room brings, with the player whom it is for."""
    head, created = room.state.head, room.state.head.created
    if not _is_open_challenge(room.state):
        return []
    card, challenged = room.viewers.cards[0], created.reserved[1]
    assert card and challenged
    age_ms = round(room.game_clock.seconds(room.now_ms()) * 1000)
    push = Challenged(
        room.code,
        created.game,
        created.mode,
        created.options,
        Player(card.id, card.name, card.kind == "bot"),
        max(0, (head.waits_ms or 0) - age_ms),
        created.slow,
    )
    return [(challenged.id, encode(push))]


def _ended(before: RoomState, state: RoomState) -> list[tuple[str, bytes]]:
    """The `challenge_ended` that a change brings, once for each of the two players."""
    head = state.head
    if not _is_open_challenge(before) or _is_open_challenge(state):
        return []
    why = head.closed_as if head.closed_as in ("declined", "expired") else "withdrawn"
    ended = encode(ChallengeEnded(head.code, why if head.closed else "accepted"))
    return [(who.id, ended) for who in head.created.reserved if who]


def _is_open_challenge(state: RoomState) -> bool:
    head = state.head
    return head.created.challenge and not head.closed and not all(head.seats)
