"""The viewers' end of each stream: it takes each call to its room's owner, wherever that is.

Calls to this node's own rooms go the same way, so that a room can move under any viewer.
"""

from collections.abc import Container
from math import inf

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.server.base.clock import Alarm
from patternhall.server.base.ids import is_room_code
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.cluster.membership import Membership
from patternhall.server.cluster.remote_room import RemoteRoom
from patternhall.server.context import Context
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.log_keeper import MAX_INBOX
from patternhall.server.rooms.recovery import no_room
from patternhall.server.store import leases

RETRY_SECONDS = 0.2
EAGER_BOUNCES = 2
PATIENCE_LEASES = 2
"""How long a call waits for its room to have an owner that can be reached."""
MAX_REMOTE_ROOMS = 500_000
_FROM_HOST = (
    *(say.Replied, say.Refused, say.Redirected),
    *(say.Shown, say.Followed, say.Timed, say.Invited, say.Moved),
)


class Proxy:
    def __init__(
        self, context: Context, membership: Membership, circuits: Circuits, rooms: Container[str]
    ) -> None:
        self._context, self._membership, self._circuits, self._rooms = (
            context,
            membership,
            circuits,
            rooms,
        )
        self._remotes: dict[str, RemoteRoom] = {}
        self._streams: dict[int, RemoteRoom] = {}
        self._touched: dict[RemoteRoom, None] = {}
        self._to_find: dict[RemoteRoom, None] = {}
        self._to_retry: dict[RemoteRoom, None] = {}
        self._finding = False
        self._alarm = Alarm(self._context.clock, self._retry)
        for kind in _FROM_HOST:
            circuits.listen(kind, self.hear)
        circuits.parted.listen(self.parted)
        circuits.delivered.listen(self.tidy)

    def __len__(self) -> int:
        return len(self._remotes)

    @property
    def ownerless(self) -> int:
        return len(self._remotes) - len(self._streams)

    def submit(self, call: Call) -> None:
        code = call.request.room
        remote = self._remotes.get(code)
        if self._context.lifecycle.stopping:
            call.refuse(unavailable("the server is restarting"))
        elif remote is None and not is_room_code(code):
            call.refuse(no_room())
        elif len(remote.pending) >= MAX_INBOX if remote else len(self._remotes) >= MAX_REMOTE_ROOMS:
            call.refuse(unavailable("too many requests are waiting"))
        else:
            (remote or self._add(code)).submit(call)

    def invite(self, code: str, viewer: Viewer) -> None:
        if not viewer.gone and not self._context.lifecycle.stopping:
            (self._remotes.get(code) or self._add(code)).invite(viewer)

    def detach(self, code: str, viewer: Viewer) -> None:
        if remote := self._remotes.get(code):
            remote.detach(viewer)
            self._touched[remote] = None
            self._alarm.ring_by(self._context.clock.now() + RETRY_SECONDS)

    def hear(self, peer: str, message: say.InStream) -> None:
        remote = self._streams.get(message.stream)
        if remote is None:
            return
        self._touched[remote] = None
        if type(message) is say.Moved:
            self._unbind(remote, message.unserved)
        else:
            remote.hear(message)

    def tidy(self) -> None:
        """Forget the remote rooms that nobody uses.

        Call only between batches: a reply may be followed by more for the same viewer.
        """
        touched, self._touched = self._touched, {}
        for remote in touched:
            if self._remotes.get(remote.code) is remote and not remote.tidy():
                del self._remotes[remote.code]
                self._streams.pop(remote.stream, None)

    def parted(self, peer: str) -> None:
        for remote in [remote for remote in self._streams.values() if remote.owner == peer]:
            self._unbind(remote, [])

    def rejoin_later(self, remote: RemoteRoom) -> None:
        self._to_retry[remote] = None
        self._alarm.ring_by(self._context.clock.now() + RETRY_SECONDS)

    def hurry(self) -> None:
        """Look again at once for the owners of rooms that have had none."""
        if self._to_retry:
            self._alarm.ring_by(self._context.clock.now())

    def stop(self) -> None:
        self._streams.clear()
        for remote in self._remotes.values():
            remote.unbind([])
            remote.give_up(unavailable("the server is restarting"), inf)

    def _add(self, code: str) -> RemoteRoom:
        remote = self._remotes[code] = RemoteRoom(self._circuits, self, code)
        if code in self._rooms:
            self._bind(remote, self._membership.me)
        else:
            self._find_soon(remote)
        return remote

    def _bind(self, remote: RemoteRoom, owner: str) -> None:
        remote.bind(owner)
        self._streams[remote.stream] = remote

    def _unbind(self, remote: RemoteRoom, unserved: list[int]) -> None:
        del self._streams[remote.stream]
        remote.unbind(unserved)
        if remote.bounces <= EAGER_BOUNCES:
            self._find_soon(remote)
        else:
            self.rejoin_later(remote)

    def _find_soon(self, remote: RemoteRoom) -> None:
        self._to_find[remote] = None
        self._alarm.ring_by(self._context.clock.now())

    def _retry(self) -> None:
        self.tidy()
        remotes, self._to_retry = self._to_retry, {}
        for remote in filter(self._current, remotes):
            if remote.owner:
                remote.rejoin()
            else:
                self._to_find[remote] = None
        if self._to_find and not self._finding:
            self._context.spawn(self._find())

    def _current(self, remote: RemoteRoom) -> bool:
        return self._remotes.get(remote.code) is remote and not self._context.lifecycle.stopping

    async def _find(self) -> None:
        """Look up the rooms' owners, one look-up at a time for all that need one by then."""
        remotes, self._to_find, self._finding = list(self._to_find), {}, True
        codes = [remote.code for remote in remotes]
        try:
            owners = await self._context.store.read(lambda sql: leases.owners(sql, codes))
        except Exception as problem:
            refusal = self._context.as_refusal(problem)
            for remote in remotes:
                if not remote.owner:
                    self._wait(remote, refusal, inf)
        else:
            for remote in filter(self._current, remotes):
                if remote.owner:
                    continue
                if remote.code in owners:
                    self._approach(remote, owners[remote.code])
                else:
                    self._wait(remote, no_room(), inf)
        finally:
            self._finding = False
            if self._to_find:
                self._alarm.ring_by(self._context.clock.now())
        self.tidy()

    def _approach(self, remote: RemoteRoom, owner: str | None) -> None:
        owner = owner or self._choose_owner()
        late = self._context.clock.now() - PATIENCE_LEASES * self._membership.seconds
        if owner and self._circuits.reaches(owner):
            if remote.bounces > EAGER_BOUNCES:
                remote.give_up(unavailable("no node takes this room"), late)
                self._touched[remote] = None
            self._bind(remote, owner)
        elif self._membership.failing:
            self._wait(remote, unavailable(), inf)
        else:
            self._wait(remote, unavailable("this room's node cannot be reached"), late)

    def _choose_owner(self) -> str | None:
        """Choose an owner for a room that has none: this node if it can, as viewers are here."""
        if self._membership.may_own:
            return self._membership.me
        takers = [taker for taker in self._membership.takers if self._circuits.reaches(taker)]
        return self._context.rng.choice(takers) if takers else None

    def _wait(self, remote: RemoteRoom, refusal: Refusal, arrived_by: float) -> None:
        remote.give_up(refusal, arrived_by)
        self._touched[remote] = None
        self.rejoin_later(remote)
