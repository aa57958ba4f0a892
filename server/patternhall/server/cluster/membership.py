"""This node's lease, and its knowledge of the others'.

A node has one lease for all its rooms. It counts the lease from before it asked for it, so it gives
its rooms up before the database lets anyone else have them. It then starts again under a new id,
and the old id never owns anything again. Only a process that has died loses its lease early.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from math import inf
from typing import Protocol

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.store import leases
from patternhall.server.store.interface import Sql, T, Work

BEATS_PER_LEASE = 10


class LeaseStore(Protocol):
    """The database, as the keeper of leases."""

    def run(self, work: Work[T]) -> Deferred[T]:
        """Run work in order, outside any transaction, and never behind the store's other work."""

    def act_for(self, node: str) -> None:
        """Make the store's commits in this node's name."""

    @property
    def fenced(self) -> bool:
        """Whether a commit in this node's name has been refused."""


def process_of(node_id: str) -> str:
    """The part of an id that outlasts a lost lease."""
    return node_id.partition(".")[0]


class Membership:
    def __init__(self, context: Context, lease_store: LeaseStore) -> None:
        self._context, self._lease_store = context, lease_store
        self.lease_began: Signal[()] = Signal()
        self.lease_ended: Signal[()] = Signal()
        self.nodes_listed: Signal[Collection[str], bool] = Signal()
        """The nodes that have gone, and whether a room with things to do has no owner."""
        self._cut_off_at = inf
        self.seconds = self._context.settings.lease_seconds
        self.process = self._context.rng.randbytes(6).hex()
        self._term = 1
        self.me = f"{self.process}.1"
        self.enrolled = False
        self.since_ms = 0
        self.failing = False
        self.others: dict[str, bool] = {}
        """Every other node, and whether it takes rooms."""
        self._former: str | None = None
        self._until = inf
        self._beating = False
        self._losses = self._context.metrics.counter(
            "leases_lost", "Times that this node gave up its lease."
        )
        self._evictions = self._context.metrics.counter(
            "evictions", "Lapsed leases that this node ended."
        )
        self._deaths = self._context.metrics.counter(
            "node_deaths", "Leases that this node ended early, because their process had died."
        )

    @property
    def takers(self) -> list[str]:
        return [other for other, takes_rooms in self.others.items() if takes_rooms]

    @property
    def cut_off(self) -> bool:
        """Whether the bus has been down for as long as a lease."""
        return self._context.clock.now() >= self._cut_off_at

    @property
    def takes_rooms(self) -> bool:
        return self._context.lifecycle.takes_games and not self.cut_off

    @property
    def may_own(self) -> bool:
        """Whether this node may take a room.

        A room is better off with an unwilling node than with none.
        """
        return self.takes_rooms or not self.takers

    def bus_changed(self, up: bool) -> None:
        self._cut_off_at = inf if up else self._context.clock.now() + self.seconds

    def holds(self) -> bool:
        """Whether this node still holds its lease.

        Ask before anything is sent, for the process may have stood still for any time.
        """
        if self._context.clock.now() >= self._until:
            self.renounce("it was not renewed in time")
        return self.enrolled

    def renounce(self, why: str) -> None:
        """Give up every room at once: the safe answer to any doubt about which are ours."""
        if not self.enrolled:
            return
        logs.warning("lease lost", node=self.me, why=why)
        self._losses.inc()
        self.enrolled, self._until = False, inf
        self.lease_ended.emit()
        self._term += 1
        self._former, self.me = self.me, f"{self.process}.{self._term}"

    async def beat(self) -> None:
        """Renew the lease, or raise Refusal."""
        if self._beating:
            return
        self._beating = True
        try:
            await self._renew()
        finally:
            self._beating = False

    async def leave(self) -> None:
        """Give up the lease. If this fails, the lease runs out instead."""
        with suppress(Refusal):
            await self._lease_store.run(partial(_resign, node=self.me))

    async def _renew(self) -> None:
        lease_store = self._lease_store
        if lease_store.fenced:
            self.renounce("the database refused an append")
        write = leases.renew if self.holds() else partial(_enrol, self._former)
        me, asked_at = self.me, self._context.clock.now()
        try:
            beat = partial(_beat, write, me, self.seconds, self.takes_rooms)
            nodes, dead = await lease_store.run(beat)
        except Refusal as refusal:
            if not self.failing:
                logs.warning("cannot renew the lease", cause=refusal.error.message)
            self.failing = True
            raise
        self.failing = False
        if dead:
            logs.warning("nodes died", nodes=dead)
            self._deaths.inc(len(dead))
        self.holds()
        if me != self.me or self._context.lifecycle.stopping:
            return
        if nodes.takes_rooms.pop(me, None) is None:
            self.renounce("the database has ended it")
            return
        gone, self.others = sorted(self.others.keys() - nodes.takes_rooms), nodes.takes_rooms
        self._until = asked_at + self.seconds
        if not self.enrolled:
            self.enrolled, self.since_ms = True, self._context.clock.wall_ms()
            lease_store.act_for(me)
            logs.info("lease taken", node=me, others=len(self.others))
            self.lease_began.emit()
        self.nodes_listed.emit(gone, nodes.any_orphans)
        if nodes.any_expired and (evicted := await lease_store.run(leases.evict)):
            logs.warning("nodes evicted", nodes=evicted)
            self._evictions.inc(len(evicted))
            self.nodes_listed.emit(set(), True)


def _beat(
    write: Callable[[Sql, str, float, bool], None],
    node: str,
    seconds: float,
    takes_rooms: bool,
    sql: Sql,
) -> tuple[leases.NodeList, list[str]]:
    leases.sign(sql, node)
    write(sql, node, seconds, takes_rooms)
    dead = leases.expire_dead(sql, seconds)
    return leases.list_nodes(sql), dead


def _enrol(former: str | None, sql: Sql, node: str, seconds: float, takes_rooms: bool) -> None:
    if former:
        leases.expire(sql, former)
    leases.enrol(sql, node, seconds, takes_rooms)


def _resign(sql: Sql, node: str) -> None:
    leases.expire(sql, node)
    leases.evict(sql)
