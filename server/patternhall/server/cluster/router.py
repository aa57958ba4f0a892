"""A node's directory: viewers reach any room through it, and it holds those that the node owns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.cluster.messages import Invited
from patternhall.server.cluster.recovery import load_all
from patternhall.server.cluster.stream import MOVING, Guest, GuestCall
from patternhall.server.rooms.batch_loader import Loader
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.recovery import Loaded
from patternhall.server.rooms.registry import Directory
from patternhall.server.rooms.room import Room

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

VIEWERS_SECONDS = 0.25


class NodeDirectory(Directory):
    def __init__(self, node: "Node") -> None:
        super().__init__(node)
        self._node = node
        self._loader = Loader(node.clock, node.store, load_all)
        self.loading: set[str] = set()
        self.settling = False
        """Whether a room has left memory with a commit that may still be under way."""

    def get(self, code: str) -> Room | None:
        return self._rooms.get(code)

    def submit(self, call: Call) -> None:
        if isinstance(call, GuestCall):  # A room passes it on, or has a worker's answer to it.
            self._node.reception.submit(call)
        else:
            self._node.relay.submit(call)

    def detach(self, code: str, viewer: Viewer) -> None:
        self._node.relay.detach(code, viewer)

    def invite(self, code: str, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            if isinstance(viewer, Guest):
                viewer.visit.send(Invited(viewer.visit.number, viewer.number, code))
            else:
                self._node.relay.invite(code, viewer)

    def admit(self, with_ai: bool) -> None:
        if not self._node.roster.holds():
            raise unavailable()
        super().admit(with_ai)

    def open(self, new_room: NewRoom, names: dict[str, str], viewers: Sequence[Viewer]) -> None:
        node, code = self._node, new_room.state.head.code
        ours = node.roster.enrolled and new_room.wall_ms > node.roster.since_ms
        if ours and code not in self and not node.stopping:
            room = self._add(code)
            room.begin(new_room.state, names)
            # Its viewers come by a link. Were it run now, it might leave memory for want of them.
            room.alarm.ring_by(node.clock.now() + VIEWERS_SECONDS)
        else:  # It was dealt under a lease that has ended since.
            self.wake([code])
        self.invite(code, viewers)

    def wake(self, codes: Sequence[str]) -> None:
        for code in codes:
            if code not in self:
                self._node.tenancy.claim(code)

    def load(self, code: str) -> None:
        if code not in self:
            self.loading.add(code)
            self._add(code).run()

    def read(self, code: str) -> Deferred[Loaded]:
        return self._loader.load(code)

    def expected(self, code: str) -> bool:
        """No other node will keep the clocks of a room that is ours, so loading never gives up."""
        return True

    def loaded(self, code: str) -> None:
        if code in self.loading:
            self.loading.remove(code)
            self._node.tenancy.hurry()

    def forget(self, room: Room) -> None:
        super().forget(room)
        # One that cannot be read stays ours, or the nodes would adopt it in turn for ever.
        if room.known:
            self._node.tenancy.release(room.code)

    def hand_over(self) -> None:
        """Their viewers' nodes find them again, and the rest are adopted."""
        for room in self:
            self.settling = True
            self._node.reception.moving(room.code)
            room.unload(MOVING)
            self._node.tenancy.release(room.code)

    def stop(self) -> None:
        self.hand_over()
