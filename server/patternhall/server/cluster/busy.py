"""Telling every node whom each room makes busy."""

from patternhall.server.cluster.messages import BusyEntry
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.replicated import Replicated
from patternhall.server.rooms.busy import BusyPeople, BusyRoom


def share_busy(peers: Peers, busy: BusyPeople) -> None:
    by_room: Replicated[BusyRoom] = Replicated(peers, BusyEntry)

    def report(code: str, room: BusyRoom) -> None:
        if not room.people:
            by_room.remove(code)
        elif room.people != by_room.own.get(code, BusyRoom()).people:
            by_room.put(code, room)

    def hear(code: str, before: BusyRoom | None, after: BusyRoom | None, why: str | None) -> None:
        busy.note(code, before or BusyRoom(), after or BusyRoom())

    busy.reported.listen(report)
    by_room.changed.listen(hear)
