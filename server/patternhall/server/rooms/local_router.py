"""The `Router` of a single server: every room is here, or is loaded when it is asked for."""

from collections.abc import Callable, Sequence
from functools import partial

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.requests import Watch
from patternhall.server.base.ids import is_room_code
from patternhall.server.rooms.batch_loader import BatchLoader
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.log_keeper import RETRY_SECONDS
from patternhall.server.rooms.recovery import Loaded, load, load_each, no_room
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import Room, RoomServices

LOADS_AT_ONCE = 200
"""When waking many rooms, so that a player's own read never waits behind them all."""
MAX_TO_WAKE = 10_000
"""Beyond this, a room whose first commit seemed to fail waits until someone asks for it."""


class _Invitation(Call, frozen=True, kw_only=True):
    retry: Callable[[], object]

    def refuse(self, refusal: Refusal) -> None:
        if refusal.error.code == "unavailable":
            self.retry()
        else:
            super().refuse(refusal)


class LocalRouter:
    def __init__(self, services: RoomServices, rooms: Registry) -> None:
        self._services, self._context, self._rooms = services, services.context, rooms
        self._loader = BatchLoader(self._context.clock, self._context.store, load_each)
        self._to_wake: list[str] = []
        self._waking: set[str] = set()

    @property
    def recovering(self) -> bool:
        return bool(self._to_wake or self._waking)

    def submit(self, call: Call) -> None:
        code = call.request.room
        room = self._rooms.get(code)
        if room is not None:
            room.submit(call)
        elif self._context.lifecycle.stopping:
            call.refuse(unavailable("the server is restarting"))
        elif is_room_code(code):
            self._add(code).submit(call)
        else:
            call.refuse(no_room())

    def detach(self, code: str, viewer: Viewer) -> None:
        if room := self._rooms.get(code):
            room.detach(viewer)

    def invite(self, code: str, viewers: Sequence[Viewer]) -> None:
        clock = self._context.clock

        def retry(viewer: Viewer) -> None:
            clock.call_at(clock.now() + RETRY_SECONDS, partial(self.invite, code, [viewer]))

        for viewer in viewers:
            if not viewer.gone and not self._context.lifecycle.stopping:
                self.submit(
                    _Invitation(viewer, Watch(code), clock.now(), retry=partial(retry, viewer))
                )

    def open(self, new_room: NewRoom, names: dict[str, str], viewers: Sequence[Viewer]) -> None:
        if new_room.code in self._rooms:
            self.invite(new_room.code, viewers)
        elif not self._context.lifecycle.stopping:
            room = self._add(new_room.code)
            room.begin(new_room.state, names, viewers)
            room.run()

    def wake(self, code: str) -> None:
        if len(self._to_wake) < MAX_TO_WAKE:
            self.wake_all([code])

    def wake_all(self, codes: Sequence[str]) -> None:
        self._to_wake += codes
        lifecycle = self._context.lifecycle
        while self._to_wake and len(self._waking) < LOADS_AT_ONCE and not lifecycle.stopping:
            code = self._to_wake.pop()
            room = self._rooms.get(code)
            if room is None:
                self._waking.add(code)
                self._add(code).run()
            elif not room.loaded:
                self._waking.add(code)

    def stop(self) -> None:
        for room in self._rooms:
            room.unload(unavailable("the server is restarting"))

    # As its rooms' `Owner`.

    def read(self, code: str) -> Deferred[Loaded]:
        alone = partial(self._context.store.read, partial(load, code=code))
        if code not in self._waking:
            return alone()
        # Only of a read that fails as a whole does the store see whether it was an outage.
        return self._loader.load(code).addErrback(lambda _: alone())

    def expects(self, code: str) -> bool:
        return code in self._waking

    def in_touch(self, code: str, due_at: float) -> bool:
        return True

    def loaded(self, code: str) -> None:
        if code in self._waking:
            self._waking.remove(code)
            self.wake_all(())

    def unloaded(self, code: str, was_loaded: bool) -> None:
        self._rooms.remove(code)
        self.loaded(code)

    def _add(self, code: str) -> Room:
        return self._rooms.add(Room(self._services, self, code))
