"""Making sure that a player's node is there, before their time is allowed to run out (R4).

A node's death shows only after a while, and a turn may end sooner. So when something falls due
against a player who is on another node, or who is away and may be waiting on any, the room first
asks those nodes and waits for their answers.
"""

from math import inf

from patternhall.server.base.clock import Clock
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.cluster.membership import process_of
from patternhall.server.cluster.stream import RemoteViewer
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState

SLOW_SECONDS = 0.5
"""An answer that takes longer shows that a move could have been held up too."""


class RollCall:
    def __init__(self, clock: Clock, circuits: Circuits, rooms: Registry) -> None:
        self._clock, self._circuits, self._rooms = clock, circuits, rooms
        self._asked_at: dict[str, float] = {}
        self._answered_for: dict[str, float] = {}
        """By node: when we asked the last question that it has answered."""
        self._waiting: dict[str, dict[str, None]] = {}
        """By node: the rooms that wait for it."""
        circuits.listen(say.Ping, lambda peer, ping: circuits.send(peer, say.Pong(ping.at)))
        circuits.listen(say.Pong, self._answered)
        circuits.listen(say.StoodStill, self._peer_stood_still)
        circuits.parted.listen(self._parted)
        circuits.mended.listen(lambda peer: self._wait_for_the_absent())
        clock.pulse.stood_still.listen(lambda since, now: circuits.send_to_all(say.StoodStill()))

    def in_touch(self, room: Room, due_at: float) -> bool:
        """Whether every node that matters has answered since this time.

        If not, the room is run again once they have, or interrupted.
        """
        circuits, peers = self._circuits, self._peers_at_stake(room)
        if peers is None:
            room.interrupt()
            return False
        silent = [peer for peer in peers if self._answered_for.get(peer, -inf) < due_at]
        for peer in silent:
            self._waiting.setdefault(peer, {})[room.code] = None
            if self._asked_at.get(peer, -inf) < due_at:
                self._asked_at[peer] = now = max(due_at, self._clock.now())
                circuits.send(peer, say.Ping(now))
        return not silent

    def room_changed(self, room: Room, before: RoomState | None) -> None:
        """Have a new game wait for absent players, if a node is out of reach."""
        if room.waiting or (before and before.match):
            return
        if _misses_a_player(room) and not room.game_clock.paused and not self._reaches_all():
            room.interrupt()

    def _reaches_all(self) -> bool:
        reached = set(map(process_of, self._circuits.reachable))  # One may have a new lease by now.
        return reached.issuperset(map(process_of, self._circuits.others))

    def _peers_at_stake(self, room: Room) -> list[str] | None:
        """The nodes through which a player could be trying to act. None if one is out of reach."""
        circuits, match, peers = self._circuits, room.state.match, set[str]()
        if match is None:  # A waiting room asks only about someone who is away.
            return sorted({*circuits.reachable} - {circuits.me}) if self._reaches_all() else None
        for seat in match.in_play():
            who = room.state.head.seats[seat]
            if not who or who.kind == "ai":
                continue
            if not (viewers := room.viewers.of(who.id)):
                if not self._reaches_all():
                    return None
                peers.update(circuits.reachable)
            elif match.prompt(seat) and not room.game_clock.paused:
                peers.update(it.stream.peer for it in viewers if isinstance(it, RemoteViewer))
        return sorted(peers - {circuits.me})

    def _answered(self, peer: str, pong: say.Pong) -> None:
        self._answered_for[peer], now = pong.at, self._clock.now()
        for room in self._release(peer):
            if now - pong.at > SLOW_SECONDS and not room.game_clock.paused:
                room.stood_still(now, now)
            room.run()

    def _parted(self, peer: str) -> None:
        self._asked_at.pop(peer, None)
        self._answered_for.pop(peer, None)
        for room in self._release(peer):
            room.interrupt()
        self._wait_for_the_absent()

    def _wait_for_the_absent(self) -> None:
        """Give absent players their time again, as they may be on a node that went or came back."""
        for room in self._rooms:
            if _misses_a_player(room):
                room.interrupt()

    def _peer_stood_still(self, peer: str, message: say.StoodStill) -> None:
        now = self._clock.now()
        for room in self._rooms:
            if room.loaded and any(
                isinstance(viewer, RemoteViewer) and viewer.stream.peer == peer
                for player in room.state.head.players
                for viewer in room.viewers.of(player.id)
            ):
                room.stood_still(now, now)

    def _release(self, peer: str) -> list[Room]:
        rooms = map(self._rooms.get, self._waiting.pop(peer, ()))
        return [room for room in rooms if room]


def _misses_a_player(room: Room) -> bool:
    """Whether someone is away from a waiting room or a game in which absence has a price."""
    if room.waiting:
        return room.waiting.absence_counts_at < inf
    return bool(room.loaded and room.state.match and room.state.awake and room.viewers.anyone_away)
