"""A app that shares its database, and with a bus its players, with any number of equals."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from math import inf
from random import Random
from typing import Any

import msgspec

from patternhall.protocol.errors import Refusal
from patternhall.server.app import App
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.base.metrics import Metrics
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.host import Reception
from patternhall.server.cluster.links import Links
from patternhall.server.cluster.lobby import SharedLobby
from patternhall.server.cluster.matchmaker import SharedMatchmaker
from patternhall.server.cluster.membership import BEATS_PER_LEASE, Register, Roster
from patternhall.server.cluster.ownership import Tenancy
from patternhall.server.cluster.proxy import Relay
from patternhall.server.cluster.pruner import SharedPruner
from patternhall.server.cluster.remote_workers import BorrowingQueue
from patternhall.server.cluster.replication import News
from patternhall.server.cluster.router import NodeDirectory
from patternhall.server.cluster.survey import Survey
from patternhall.server.config.settings import Settings
from patternhall.server.handlers.admin import Rows
from patternhall.server.players.notices import Notice
from patternhall.server.store.interface import Store

_TO_OWNER = (say.Open, say.Ask, say.Detach, say.Close)
_TO_VISITOR = (
    *(say.Replied, say.Refused, say.Redirected),
    *(say.Shown, say.Followed, say.Invited, say.Moved),
)


class Node(App):
    rooms: NodeDirectory
    lobby: SharedLobby
    matchmaker: SharedMatchmaker
    jobs: BorrowingQueue

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        store: Store,
        rng: Random,
        metrics: Metrics,
        register: Register,
        bus: Bus,
    ) -> None:
        super().__init__(settings, clock, store, rng, metrics)
        self.bus = bus
        self.roster = Roster(self, register)
        self.links = Links(self)
        self.relay, self.reception, self.tenancy = Relay(self), Reception(self), Tenancy(self)
        self.rooms, self.lobby = NodeDirectory(self), SharedLobby(self)
        self.matchmaker, self.pruner = SharedMatchmaker(self), SharedPruner(self)
        self.jobs = BorrowingQueue(self)
        self._news, self._survey = News(self), Survey(self)
        self._beats = Alarm(clock, self._beat)
        self._cut_off_at = inf
        self._beats_behind = 0
        self._handlers: dict[type[say.Message], Callable[[str, Any], None]] = {
            **dict.fromkeys(_TO_OWNER, self.reception.hear),
            **dict.fromkeys(_TO_VISITOR, self.relay.hear),
            say.Listed: self.lobby.hear,
            say.Paired: lambda *_: self.matchmaker.hurry(),
            say.Told: self._news.hear,
            say.Charged: self._news.charge,
            say.Question: self._survey.question,
            say.Answered: self._survey.answered,
        }
        gauge, roster = metrics.gauge, self.roster
        gauge("nodes", "Nodes with a lease.", lambda: len(roster.others) + roster.enrolled)
        gauge("nodes_reached", "Other nodes that this one hears.", lambda: len(self.links.peers))
        gauge("bus_healthy", "0 while Redis cannot be reached.", lambda: bus.up)
        gauge("rooms_awaited", "Rooms whose owner is being sought.", lambda: self.relay.ownerless)

    # The app's own duties.

    async def open_rooms(self) -> None:
        await self.bus.open([self.roster.process, say.LENDERS], self)
        await self.roster.beat()
        self._beat()

    def drain(self, draining: bool) -> None:
        super().drain(draining)
        self._beat()

    def stop_work(self) -> None:
        super().stop_work()
        self._beats.cancel()

    async def leave(self) -> None:
        """Call when the last commits are done, so that the others need not wait out the lease."""
        await self.roster.leave()
        self.reception.all_moved()
        self.links.flush()

    def say_goodbye(self) -> None:
        self.links.flush()
        self.relay.stop()
        self.links.end()
        self.bus.close()
        super().say_goodbye()

    def not_ready(self) -> str | None:
        if why := super().not_ready():
            return why
        if self.roster.failing or not self.roster.enrolled:
            return "the store is unavailable"
        return None if self.bus.up else "Redis is unavailable"

    def tell(self, notice: Notice) -> None:
        super().tell(notice)
        self._news.tell(notice)

    async def ask_nodes(self, command: bytes) -> dict[str, Rows | None]:
        return await self._survey.ask(command)

    # Who should own rooms.

    @property
    def takes_rooms(self) -> bool:
        return not self.draining and self.clock.now() < self._cut_off_at

    @property
    def may_own(self) -> bool:
        """A room is better off with an unwilling node than with none."""
        return self.takes_rooms or not self.roster.takers

    def choose_owner(self) -> str | None:
        """For a room that has none: this node if it can, since its viewers are here."""
        if self.may_own:
            return self.roster.me
        takers = [taker for taker in self.roster.takers if self.links.reaches(taker)]
        return self.rng.choice(takers) if takers else None

    # What the roster reports.

    def lease_began(self) -> None:
        self.links.begin()
        self.matchmaker.hurry()

    def lease_ended(self) -> None:
        self.rooms.hand_over()
        self.tenancy.reset()
        self.links.end()

    def census_taken(self, gone: Collection[str], any_orphans: bool) -> None:
        self.links.drop(gone)
        if any_orphans:
            self.tenancy.adopt()
        # If the bus is down for all, all stop taking rooms within a beat or two of each other.
        behind = self.clock.now() >= self._cut_off_at and self.roster.takers
        self._beats_behind = self._beats_behind + 1 if behind else 0
        alone_cut_off = self._beats_behind > BEATS_PER_LEASE // 2
        if alone_cut_off or (self.draining and self.roster.takers):
            self.rooms.hand_over()
        if alone_cut_off:
            super().say_goodbye()

    # What the bus and the links report.

    def hear(self, message: bytes) -> None:
        try:
            heard = say.decode_for_node(message)
        except msgspec.DecodeError as problem:
            return logs.warning("unreadable message", cause=str(problem)[:200])
        return self.links.receive(heard) if type(heard) is say.Batch else self.jobs.hear(heard)

    def bus_changed(self) -> None:
        self._cut_off_at = inf if self.bus.up else self.clock.now() + self.roster.seconds
        self.links.bus_changed()

    def deliver(self, peer: str, messages: Sequence[say.Message]) -> None:
        for message in messages:
            try:
                self._handlers[type(message)](peer, message)
            except Exception as bug:
                self.report_bug(bug, peer=peer)
        self.relay.tidy()

    def met(self, peer: str) -> None:
        for part in (self.reception, self.lobby, self._news):
            part.met(peer)

    def parted(self, peer: str) -> None:
        for part in (self.reception, self.relay, self.lobby, self._survey):
            part.parted(peer)

    def _beat(self) -> None:
        if not self.stopping:
            self._beats.ring_by(self.clock.now() + self.roster.seconds / BEATS_PER_LEASE)
            self.links.beat()
            self.jobs.beat()
            self.spawn(self._renew())

    async def _renew(self) -> None:
        with suppress(Refusal):  # The roster has noted it, and the next beat tries again.
            await self.roster.beat()
