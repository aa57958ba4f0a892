"""Who is busy on any node, in memory, so that a waiting room knows when to try the gate.

It follows the store (`store/busy.py`) a moment later, and forgets a room that is between nodes.
"""

from collections.abc import Callable, Set

from msgspec import Struct

from patternhall.server.base.signal import Signal

Watcher = Callable[[str, bool], None]
"""Is given a person who has become busy or free, and whether a game of theirs has just begun."""


class BusyRoom(Struct, frozen=True, array_like=True):
    people: tuple[str, ...] = ()
    just_begun: bool = False
    """Or else the room was loaded, or has let a racer go."""


class BusyPeople:
    def __init__(self) -> None:
        self.reported: Signal[str, BusyRoom] = Signal()
        """A room in memory here, and the people whom it makes busy. Every node must `note` it."""
        self._rooms: dict[str, set[str]] = {}
        self._watchers: dict[str, dict[Watcher, None]] = {}
        """Both are by player."""

    def __contains__(self, player_id: object) -> bool:
        return player_id in self._rooms

    def note(self, code: str, before: BusyRoom, after: BusyRoom) -> None:
        """Note whom a room makes busy, and call those who watch them."""
        for player_id in sorted(set(before.people) ^ set(after.people)):
            if player_id in after.people:
                self._rooms.setdefault(player_id, set()).add(code)
            else:
                self._rooms[player_id].remove(code)
                if not self._rooms[player_id]:
                    del self._rooms[player_id]
            for changed in list(self._watchers.get(player_id, ())):
                changed(player_id, after.just_begun)

    def watch(self, changed: Watcher, before: Set[str], after: Set[str]) -> None:
        """Have `changed` called for the people in `after`, in place of those in `before`."""
        for player_id in before - after:
            del self._watchers[player_id][changed]
            if not self._watchers[player_id]:
                del self._watchers[player_id]
        for player_id in after - before:
            self._watchers.setdefault(player_id, {})[changed] = None
