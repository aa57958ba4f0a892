"""The port through which everything reaches a room, wherever it is.

`local_router` implements it for one server, and `cluster/router` for a node.
"""

from collections.abc import Sequence
from typing import Protocol

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.recovery import Loaded
from patternhall.server.store.interface import Store, T, Work, write


class Router(Protocol):
    def submit(self, call: Call) -> None:
        """Pass a call to its room. The request's `room` must be spelt as `ids.tidy` spells it."""

    def detach(self, code: str, viewer: Viewer) -> None: ...

    def invite(self, code: str, viewers: Sequence[Viewer]) -> None:
        """Have them follow the room, unasked. Unlike a `watch`, this is tried until it works."""

    def open(self, new_room: NewRoom, names: dict[str, str], viewers: Sequence[Viewer]) -> None:
        """Start a room that has just been stored, and invite the viewers."""

    def wake(self, code: str) -> None:
        """Load a room that may exist and have clocks to keep, though nobody has asked for it."""


class Owner(Router, Protocol):
    """The router, as the rooms that it has put in memory know it."""

    def read(self, code: str) -> Deferred[Loaded]: ...

    def expects(self, code: str) -> bool:
        """Whether the room must go on trying to load, with no call waiting."""

    def in_touch(self, code: str, due_at: float) -> bool:
        """Whether the room's players could reach it at this time, so that their time may run out.

        If that is not known yet, the room is run again, or interrupted, when it is.
        """

    def loaded(self, code: str) -> None: ...

    def unloaded(self, code: str, was_loaded: bool) -> None: ...


async def store_room(store: Store, router: Router, new_room: NewRoom, work: Work[T]) -> T:
    """Commit the work that stores a new room. The caller then calls `Router.open`."""
    try:
        return await write(store, work)
    except Refusal as refusal:
        if refusal.error.code == "unavailable":  # It may have landed all the same.
            router.wake(new_room.code)
        raise
