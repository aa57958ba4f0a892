"""The owning side: the visits that nodes pay to the rooms here."""

from typing import TYPE_CHECKING, cast

from patternhall.server.base.clock import Alarm
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.stream import Guest, GuestCall, Visit
from patternhall.server.rooms.game_clock import PAUSE_SECONDS
from patternhall.server.rooms.room import Room

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node


class Reception:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self._by_peer: dict[str, dict[int, Visit]] = {}
        self._by_room: dict[str, list[Visit]] = {}
        self._stranded: dict[str, set[str]] = {}
        """By each node that is out of reach: the rooms in which it had players."""
        self._alarm = Alarm(node.clock, self._keep_paused)

    def hear(self, peer: str, message: say.InVisit) -> None:
        visits = self._by_peer.get(peer) or self._by_peer.setdefault(peer, {})
        visit = visits.get(message.visit)
        match message:
            case say.Ask(_, number, player, grace, gone, request) if visit:
                guest = visit.guests.get(number)
                if guest is None:
                    guest = visit.guests[number] = Guest(visit, number, player)
                guest.player, guest.grace, guest.gone = player, grace, gone
                self.submit(GuestCall(guest, request, self._node.clock.now()))
            case say.Open(number, code):
                visit = visits[number] = Visit(self._node.links, peer, number, code)
                self._by_room.setdefault(code, []).append(visit)
            case say.Detach(_, number) if visit and number in visit.guests:
                self._dismiss(visit.guests.pop(number))
            case say.Close() if visit:
                self._close(visit)

    def submit(self, call: GuestCall) -> None:
        visit, code = call.visit, call.request.room
        room = self._node.rooms.get(code)
        if not visit.open:
            return  # The visitor has sent it again by now.
        if code != visit.code:
            visit.send(say.Redirected(visit.number, call.id, cast(say.Relayed, call.request)))
        elif room and not visit.held:
            room.submit(call)
        else:
            visit.held.append(call)
            self._node.tenancy.claim(code)

    def arrived(self, code: str) -> None:
        """The room is now in memory."""
        for visit in list(self._by_room.get(code, ())):
            held, visit.held = visit.held, []
            for call in held:
                assert isinstance(call, GuestCall)
                self.submit(call)

    def moving(self, code: str) -> None:
        """The room is about to let its viewers go, and they should stay with it."""
        for visit in self._by_room.get(code, ()):
            visit.moving = True

    def moved(self, code: str) -> None:
        for visit in list(self._by_room.get(code, ())):
            visit.send(say.Moved(visit.number, [call.id for call in visit.held]))
            self._close(visit)

    def all_moved(self) -> None:
        for code in list(self._by_room):
            self.moved(code)

    def met(self, peer: str) -> None:
        self._stranded.pop(peer, None)

    def parted(self, peer: str) -> None:
        """Its players did not choose to go, so their clocks wait as after a restart (R4)."""
        for visit in list(self._by_peer.get(peer, {}).values()):
            room = self._node.rooms.get(visit.code)
            if room and room.known and room.state.awake and room.state.match:
                head, guests = room.state.head, visit.guests.values()
                if any(head.seat_of(guest.player.id) is not None for guest in guests):
                    room.interrupt()
                    self._stranded.setdefault(peer, set()).add(visit.code)
            self._close(visit)
        self._by_peer.pop(peer, None)
        self._arm()

    def _keep_paused(self) -> None:
        """While their node lives but cannot be reached, players have no way of coming back."""
        others = self._node.roster.others
        self._stranded = {peer: codes for peer, codes in self._stranded.items() if peer in others}
        for code in set().union(*self._stranded.values()):
            room = self._node.rooms.get(code)
            if room and room.known and _waits_for_someone(room):
                room.interrupt()
        self._arm()

    def _arm(self) -> None:
        if self._stranded:
            self._alarm.ring_by(self._node.clock.now() + PAUSE_SECONDS * 2 / 3)

    def _close(self, visit: Visit) -> None:
        if not visit.open:
            return
        visit.open = False
        del self._by_peer[visit.peer][visit.number]
        self._by_room[visit.code].remove(visit)
        if not self._by_room[visit.code]:
            del self._by_room[visit.code]
        for guest in visit.guests.values():
            self._dismiss(guest)
        visit.guests, visit.held = {}, []  # They point back to it.

    def _dismiss(self, guest: Guest) -> None:
        guest.gone = True
        if room := self._node.rooms.get(guest.visit.code):
            room.detach(guest)


def _waits_for_someone(room: Room) -> bool:
    return room.state.awake and room.viewers.anyone_away
