"""One quick-match queue, kept in the database so that no node leads and none can be missed.

Each node enters its own seekers, reads the whole queue and pairs by the usual rules. A pair's room
is stored in the transaction that takes both out of the queue, so nobody is paired twice.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from patternhall.protocol.errors import Refusal
from patternhall.server.cluster.messages import Paired
from patternhall.server.lobby.matchmaker import SWEEP_SECONDS, Matchmaker, Seeker, pair_up
from patternhall.server.rooms.calls import Viewer
from patternhall.server.rooms.create import quick_match_spec
from patternhall.server.rooms.internal_calls import Errand
from patternhall.server.store import seekers
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.seekers import Place

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

ANYONES_MS = 2000
"""Until both have waited this long, a pair is left to the node of the one who came last."""


@dataclass(slots=True, eq=False)
class Waiter:
    viewer: Viewer
    place: Place
    entered_by: str | None = None
    """The id that this node had when the database took the place."""


class SharedMatchmaker(Matchmaker):
    def __init__(self, node: "Node") -> None:
        super().__init__(node)
        self._node = node
        self._waiters: dict[str, Waiter] = {}
        self._withdrawn: dict[str, Viewer | None] = {}
        """By ticket: who is still to be invited, if it turns out to have a room."""
        self._unqueued: set[str] = set()
        self._pairing: set[str] = set()
        self._busy = self._again = False

    def __len__(self) -> int:
        return len(self._waiters)

    def add(self, viewer: Viewer, game: str, rating: int, mixed: bool) -> None:
        node, earlier = self._node, self._waiters.get(viewer.player.id)
        if viewer.gone:
            return
        if earlier and (earlier.place.game, earlier.place.mixed) == (game, mixed):
            earlier.viewer, earlier.entered_by = viewer, None
        else:
            self.remove(viewer, any_connection=bool(earlier))
            ticket, now_ms = node.rng.randbytes(8).hex(), node.clock.wall_ms()
            place = Place(ticket, viewer.player, "", game, rating, mixed, now_ms)
            self._waiters[viewer.player.id] = Waiter(viewer, place)
        self.hurry()

    def remove(self, viewer: Viewer, any_connection: bool = False) -> None:
        waiter = self._waiters.get(viewer.player.id)
        if waiter and (any_connection or waiter.viewer is viewer):
            del self._waiters[viewer.player.id]
            self._withdrawn[waiter.place.ticket] = waiter.viewer
            self.hurry()
        if any_connection:
            self._unqueued.add(viewer.player.id)
            self.hurry()

    def hurry(self) -> None:
        self._again = True
        self.alarm.ring_by(self._node.clock.now() + min(SWEEP_SECONDS, len(self) / 1000))

    def _sweep(self) -> None:
        if not self._busy and not self._node.stopping:
            self._node.spawn(self._round())

    async def _round(self) -> None:
        self._busy, self._again = True, False
        try:
            with suppress(Refusal):  # The next round tries again.
                if self._node.roster.holds():
                    self._pair(await self._exchange())
        finally:
            self._busy = False
            if self._again:
                self.hurry()
            elif self._waiters or self._withdrawn or self._unqueued:
                self.alarm.ring_by(self._node.clock.now() + SWEEP_SECONDS)

    async def _exchange(self) -> list[Place]:
        """Write our changes, collect our rooms, and give those who still wait."""
        node, me = self._node, self._node.roster.me
        waiters, tickets = list(self._waiters.values()), list(self._withdrawn)
        entering = [w.place._replace(node=me) for w in waiters if w.entered_by != me]
        unqueued = sorted(self._unqueued)

        def work(sql: Sql) -> tuple[dict[str, str | None], list[Place]]:
            removed = seekers.remove(sql, tickets, unqueued) if tickets or unqueued else {}
            for place in entering:
                seekers.enter(sql, place)
            return removed, seekers.places(sql, me)

        changes = entering or tickets or unqueued
        removed, places = await (write(node.store, work) if changes else node.store.read(work))
        self._unqueued.difference_update(unqueued)
        for ticket in tickets:
            if (viewer := self._withdrawn.pop(ticket)) and (room := removed.get(ticket)):
                node.rooms.invite(room, [viewer])
        ours = {place.ticket: place for place in places if place.node == me}
        for waiter in waiters:
            if self._waiters.get(waiter.place.player.id) is waiter:
                self._update(waiter, ours.get(waiter.place.ticket), me)
        return [place for place in places if place.room is None]

    def _update(self, waiter: Waiter, place: Place | None, me: str) -> None:
        roster = self._node.roster
        if place and place.room:
            del self._waiters[place.player.id]
            self._withdrawn[place.ticket] = None
            self._node.rooms.invite(place.room, [waiter.viewer])
        elif place:
            waiter.entered_by = me
        elif roster.holds() and roster.me == me:  # It has queued or unqueued on another node.
            del self._waiters[waiter.place.player.id]
            self._withdrawn[waiter.place.ticket] = waiter.viewer

    def _pair(self, places: list[Place]) -> None:
        node, now_ms = self._node, self._node.clock.wall_ms()
        by_seeker = {
            Seeker(Errand(p.player), p.game, p.rating, p.mixed, min(p.since_ms, now_ms) / 1000): p
            for p in places
            if p.ticket not in self._pairing and p.ticket not in self._withdrawn
            if node.links.reaches(p.node)
        }
        for pair in pair_up(list(by_seeker), now_ms / 1000):
            both = [by_seeker[seeker] for seeker in pair]
            last = max(both, key=lambda place: (place.since_ms, place.ticket))
            involved = any(place.node == node.roster.me for place in both)
            if last.node == node.roster.me or (involved and last.since_ms < now_ms - ANYONES_MS):
                node.spawn(self._found_room(both))

    async def _found_room(self, pair: list[Place]) -> None:
        node, tickets = self._node, [place.ticket for place in pair]
        players = [place.player for place in pair]

        def store(sql: Sql) -> None:
            seekers.seat(sql, tickets, new_room.state.head.code)
            new_room.store(sql)

        self._pairing.update(tickets)
        try:
            new_room = node.rooms.deal(quick_match_spec(pair[0].game, players))
            await node.rooms.store(new_room, store)
        except Refusal:
            return  # Whoever still waits is seen by the next round.
        finally:
            self._pairing.difference_update(tickets)
        node.rooms.open(new_room, {player.id: player.name for player in players}, [])
        for place in pair:
            node.links.send(place.node, Paired())
