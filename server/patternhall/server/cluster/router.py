"""The `Router` of a node: viewers reach any room through it, and it loads those that it owns."""

from collections.abc import Sequence

from twisted.internet.defer import Deferred

from patternhall.server.cluster.host import Host
from patternhall.server.cluster.membership import Membership
from patternhall.server.cluster.messages import Invited
from patternhall.server.cluster.ownership import Ownership
from patternhall.server.cluster.proxy import Proxy
from patternhall.server.cluster.recovery import load_all
from patternhall.server.cluster.roll_call import RollCall
from patternhall.server.cluster.stream import MOVING, RemoteCall, RemoteViewer
from patternhall.server.rooms.batch_loader import BatchLoader
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.recovery import Loaded
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import Room, RoomServices

VIEWERS_SECONDS = 0.25


class ClusterRouter:
    def __init__(
        self,
        services: RoomServices,
        rooms: Registry,
        membership: Membership,
        ownership: Ownership,
        host: Host,
        proxy: Proxy,
        roll_call: RollCall,
    ) -> None:
        self._services, self._context, self._rooms = services, services.context, rooms
        self._membership, self._ownership = membership, ownership
        self._host, self._proxy, self._roll_call = host, proxy, roll_call
        self._loader = BatchLoader(self._context.clock, self._context.store, load_all)
        ownership.won.listen(self._won)
        ownership.lost.listen(host.moved)

    def submit(self, call: Call) -> None:
        if isinstance(call, RemoteCall):  # A room passes it on, or has a worker's answer to it.
            self._host.submit(call)
        else:
            self._proxy.submit(call)

    def detach(self, code: str, viewer: Viewer) -> None:
        self._proxy.detach(code, viewer)

    def invite(self, code: str, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            if isinstance(viewer, RemoteViewer):
                viewer.stream.send(Invited(viewer.stream.number, viewer.number, code))
            else:
                self._proxy.invite(code, viewer)

    def open(self, new_room: NewRoom, names: dict[str, str], viewers: Sequence[Viewer]) -> None:
        context, membership, code = self._context, self._membership, new_room.code
        ours = membership.enrolled and new_room.wall_ms > membership.since_ms
        if ours and code not in self._rooms and not context.lifecycle.stopping:
            room = self._add(code)
            room.begin(new_room.state, names)
            # Its viewers come by a circuit. Run now, it might leave memory for want of them.
            room.alarm.ring_by(context.clock.now() + VIEWERS_SECONDS)
        else:  # It was dealt under a lease that has ended since.
            self.wake(code)
        self.invite(code, viewers)

    def wake(self, code: str) -> None:
        if code not in self._rooms:
            self._ownership.claim(code)

    def hand_over(self) -> None:
        """Give up every room. Their viewers' nodes find them again, and the rest are adopted."""
        for room in self._rooms:
            self._host.moving(room.code)
            room.unload(MOVING)
            self._ownership.release(room.code, may_be_committing=True)

    # As its rooms' `Owner`.

    def read(self, code: str) -> Deferred[Loaded]:
        return self._loader.load(code)

    def expects(self, code: str) -> bool:
        """Always go on trying to load.

        No other node will keep the clocks of a room that is ours, so loading never gives up.
        """
        return True

    def in_touch(self, code: str, due_at: float) -> bool:
        room = self._rooms.get(code)
        return room is not None and self._roll_call.in_touch(room, due_at)

    def loaded(self, code: str) -> None:
        self._ownership.loaded(code)

    def unloaded(self, code: str, was_loaded: bool) -> None:
        self._rooms.remove(code)
        self.loaded(code)
        # One that cannot be read stays ours, or the nodes would adopt it in turn for ever.
        if was_loaded:
            self._ownership.release(code)

    def _won(self, code: str) -> None:
        if code not in self._rooms:
            self._add(code).run()
        self._host.arrived(code)

    def _add(self, code: str) -> Room:
        return self._rooms.add(Room(self._services, self, code))
