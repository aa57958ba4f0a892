"""One node of a cluster: it puts the cluster's parts together, and keeps their heartbeat."""

from collections.abc import Collection
from contextlib import suppress

import msgspec

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.cluster.host import Host
from patternhall.server.cluster.isolation import Isolation
from patternhall.server.cluster.membership import BEATS_PER_LEASE, LeaseStore, Membership
from patternhall.server.cluster.ownership import Ownership
from patternhall.server.cluster.peers import Peers
from patternhall.server.cluster.proxy import Proxy
from patternhall.server.cluster.remote_workers import RemoteWorkers
from patternhall.server.cluster.roll_call import RollCall
from patternhall.server.cluster.router import ClusterRouter
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import RoomServices


class ClusterNode:
    """One node of a cluster, and its bus's `Listener`."""

    def __init__(
        self, services: RoomServices, rooms: Registry, leases: LeaseStore, bus: Bus
    ) -> None:
        self._context = context = services.context
        self._bus = bus
        self.membership = membership = Membership(context, leases)
        self.circuits = circuits = Circuits(context, membership, bus)
        self.peers: Peers = circuits
        self.ownership = Ownership(context, membership, rooms)
        self.host = Host(context, circuits, rooms, self.ownership)
        self.proxy = Proxy(context, membership, circuits, rooms)
        roll_call = RollCall(context.clock, circuits, rooms)
        self.router = ClusterRouter(
            services, rooms, membership, self.ownership, self.host, self.proxy, roll_call
        )
        self.remote_workers = RemoteWorkers(context.clock, services.jobs, bus, membership.process)
        self.cut_off: Signal[()] = Signal()
        """This node alone has lost the bus or the database, so its clients are better off away."""
        self._isolation = Isolation(context.clock, membership, bus)
        self._beats = Alarm(context.clock, self._beat)
        self._beats_behind = 0

        services.changed.listen(roll_call.room_changed)
        membership.lease_began.listen(circuits.begin)
        membership.lease_ended.listen(self._lease_ended)
        membership.nodes_listed.listen(self._nodes_listed)

        gauge = context.metrics.gauge
        gauge("nodes", "Nodes with a lease.", lambda: len(membership.others) + membership.enrolled)
        gauge("nodes_reached", "Other nodes that this one hears.", lambda: len(circuits.reachable))
        gauge("bus_healthy", "0 while Redis cannot be reached.", lambda: bus.up)
        gauge("rooms_awaited", "Rooms whose owner is being sought.", lambda: self.proxy.ownerless)

    # What the app calls.

    async def start(self) -> None:
        await self._bus.open([self.membership.process, say.AGENTS], self)
        await self.membership.beat()
        self.ownership.hurry()
        self._beat()

    def drain_changed(self) -> None:
        self._beat()

    def stop_work(self) -> None:
        self.router.hand_over()
        self._beats.cancel()

    async def leave(self) -> None:
        """Leave the cluster, so that the others need not wait out the lease.

        Call when the last commits are done.
        """
        await self.membership.leave()
        self.host.all_moved()
        self.circuits.flush()

    def close(self) -> None:
        self.circuits.flush()
        self.proxy.stop()
        self.circuits.end()
        self._bus.close()

    def not_ready(self) -> str | None:
        if self.membership.failing or not self.membership.enrolled:
            return "the store is unavailable"
        if not self._bus.up:
            return "Redis is unavailable"
        return "loading rooms" if self.ownership.catching_up else None

    # What the bus reports.

    def hear(self, message: bytes) -> None:
        try:
            heard = say.decode_for_node(message)
        except msgspec.DecodeError as problem:
            return logs.warning("unreadable message", cause=str(problem)[:200])
        if type(heard) is say.Batch:
            if self._isolation.left_behind(heard):
                self.cut_off.emit()
            return self.circuits.receive(heard)
        return self.remote_workers.hear(heard)

    def bus_changed(self) -> None:
        self.membership.bus_changed(self._bus.up)
        self.circuits.bus_changed()

    # What the membership reports.

    def _lease_ended(self) -> None:
        self.router.hand_over()
        self.ownership.reset()
        self.circuits.end()

    def _nodes_listed(self, gone: Collection[str], any_orphans: bool) -> None:
        membership = self.membership
        self.circuits.drop(gone)
        if any_orphans:
            self.ownership.adopt()
            self.proxy.hurry()
        # If the bus is down for all, all stop taking rooms within a beat or two of each other.
        behind = membership.cut_off and membership.takers
        self._beats_behind = self._beats_behind + 1 if behind else 0
        alone_cut_off = self._beats_behind > BEATS_PER_LEASE // 2
        if alone_cut_off or (membership.takers and not self._context.lifecycle.takes_games):
            self.router.hand_over()
        if alone_cut_off:
            self.cut_off.emit()

    def _beat(self) -> None:
        context = self._context
        if not context.lifecycle.stopping:
            self._beats.ring_by(context.clock.now() + self.membership.seconds / BEATS_PER_LEASE)
            self.circuits.beat()
            self._isolation.beat()
            self.remote_workers.beat()
            context.spawn(self._renew())

    async def _renew(self) -> None:
        with suppress(Refusal):  # The membership has noted it, and the next beat tries again.
            await self.membership.beat()
