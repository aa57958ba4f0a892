"""The rooms in memory: finding one, loading it on demand, and opening new ones."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.requests import Watch
from patternhall.protocol.values import Player
from patternhall.server.base import logs
from patternhall.server.base.ids import is_room_code
from patternhall.server.base.limits import over_limit
from patternhall.server.rooms.batch_loader import Loader
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.create import NewRoom, RoomSpec, deal_room
from patternhall.server.rooms.recovery import Loaded, load, load_each, no_room
from patternhall.server.rooms.room import Room
from patternhall.server.store.interface import T, Work, write

if TYPE_CHECKING:
    from patternhall.server.app import App

LOADS_AT_ONCE = 200
"""When waking many rooms, so that a player's own read never waits behind them all."""
MAX_DOUBTS = 10_000


class Directory:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._rooms: dict[str, Room] = {}
        self._loader = Loader(app.clock, app.store, load_each)
        self._to_wake: list[str] = []
        self._waking: set[str] = set()

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._rooms.values()))

    def __contains__(self, code: str) -> bool:
        return code in self._rooms

    @property
    def recovering(self) -> bool:
        return bool(self._to_wake or self._waking)

    def submit(self, call: Call) -> None:
        """The request's `room` must be spelt as `codes.tidy` spells it."""
        code = call.request.room
        room = self._rooms.get(code)
        if room is not None:
            room.submit(call)
        elif self._app.stopping:
            call.refuse(unavailable("the server is restarting"))
        elif is_room_code(code):
            self._add(code).submit(call)
        else:
            call.refuse(no_room())

    def detach(self, code: str, viewer: Viewer) -> None:
        if room := self._rooms.get(code):
            room.detach(viewer)

    def renamed(self, player: Player) -> None:
        for room in self:
            room.renamed(player)

    def admit(self, with_ai: bool) -> None:
        """Raises Refusal if a new game would be at the cost of the running ones."""
        app, settings = self._app, self._app.settings
        if app.draining:
            raise unavailable("this server is about to restart and takes no new games")
        if len(self._rooms) >= settings.live_rooms:
            raise over_limit(settings, "live_rooms")
        if app.store.lag * 1000 > settings.store_lag_ms:
            raise over_limit(settings, "store_lag_ms")
        if with_ai and app.jobs.lag * 1000 > settings.ai_lag_ms:
            raise over_limit(settings, "ai_lag_ms")

    def deal(self, spec: RoomSpec) -> NewRoom:
        """Raises Refusal. The caller stores the new_room, and then calls `open`."""
        app = self._app
        self.admit(spec.has_ai)
        if spec.creator:
            app.rates.new_rooms.spend(spec.creator)
        return deal_room(spec, app.rng, app.daily_secret, app.clock.wall_ms())

    async def store(self, new_room: NewRoom, work: Work[T]) -> T:
        try:
            return await write(self._app.store, work)
        except Refusal as refusal:
            # A commit that failed may have landed, and then its room has clocks to keep.
            if refusal.error.code == "unavailable" and len(self._to_wake) < MAX_DOUBTS:
                self.wake([new_room.state.head.code])
            raise

    def open(self, new_room: NewRoom, names: dict[str, str], viewers: Sequence[Viewer]) -> None:
        head = new_room.state.head
        logs.debug("room created", room=head.code, game=head.created.game, mode=head.created.mode)
        if self._app.stopping:
            return
        if head.code in self._rooms:
            self.invite(head.code, viewers)
        else:
            room = self._add(head.code)
            room.begin(new_room.state, names, viewers)
            room.run()

    def invite(self, code: str, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            self.submit(Call(viewer, Watch(code), self._app.clock.now()))

    def wake(self, codes: Sequence[str]) -> None:
        """Load rooms that nobody has asked for, and keep trying until they are loaded."""
        self._to_wake += codes
        while self._to_wake and len(self._waking) < LOADS_AT_ONCE and not self._app.stopping:
            code = self._to_wake.pop()
            if code not in self._rooms:
                self._waking.add(code)
                self._add(code).run()
            elif not self._rooms[code].known:
                self._waking.add(code)

    def read(self, code: str) -> Deferred[Loaded]:
        alone = partial(self._app.store.read, partial(load, code=code))
        if code not in self._waking:
            return alone()
        # Only of a read that fails as a whole does the store see whether it was an outage.
        return self._loader.load(code).addErrback(lambda _: alone())

    def expected(self, code: str) -> bool:
        return code in self._waking

    def loaded(self, code: str) -> None:
        if code in self._waking:
            self._waking.remove(code)
            self.wake(())

    def forget(self, room: Room) -> None:
        if self._rooms.get(room.code) is room:
            del self._rooms[room.code]
            self.loaded(room.code)

    def stop(self) -> None:
        for room in self:
            room.unload(unavailable("the server is restarting"))

    def _add(self, code: str) -> Room:
        room = self._rooms[code] = Room(self._app, code)
        return room
