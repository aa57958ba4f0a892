"""The rooms that this process has in memory, by code."""

from collections.abc import Iterator

from patternhall.server.base import logs
from patternhall.server.base.signal import Signal
from patternhall.server.players.notices import NameChanged, Notice
from patternhall.server.rooms.room import Room


class Registry:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self.get = self._rooms.get
        self.added: Signal[str] = Signal()
        """With the room's code."""

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._rooms.values()))

    def __contains__(self, code: object) -> bool:
        return code in self._rooms

    def add(self, room: Room) -> Room:
        self._rooms[room.code] = room
        self.added.emit(room.code)
        return room

    def remove(self, code: str) -> None:
        del self._rooms[code]

    def stood_still(self, since: float, now: float) -> None:
        logs.warning("the server stood still", seconds=round(now - since, 1))
        for room in self:
            room.stood_still(since, now)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            for room in self:
                room.renamed(notice.player)
