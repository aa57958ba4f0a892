"""Quick match. The queue is a table in the store, so that no node leads and none can be missed.

Each node enters its own places, reads the whole queue and pairs from it. A pair's room is stored
in the transaction that takes both out of the queue, so nobody is paired twice. A player has one
place, so nobody meets themselves. A player who said `ask` is never seated: they are offered the
match that they would get, and take it by queueing again without `ask`. So nobody waits for them.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.cluster.messages import Paired, Withdrawn
from patternhall.server.cluster.peers import Peers
from patternhall.server.context import Context
from patternhall.server.lobby.pairing import Blocked, Pair, delay_ms, plan
from patternhall.server.lobby.places import Places
from patternhall.server.players.presence import ShownPlace
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.calls import Viewer
from patternhall.server.rooms.create import quick_match_spec, within_daily_limit
from patternhall.server.rooms.router import Router, store_room
from patternhall.server.store import blocks, busy, places
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock
from patternhall.server.store.places import Place

SWEEP_SECONDS = 1.0
ANYONES_MS = 2000
"""Until both have waited this long, a pair is left to the node of the one who came last."""
REMOVED_AT_ONCE = 1000
OFFER_SECONDS = 20


class Search(NamedTuple):
    """What a player asks of the queue, and what the store knows of them."""

    game: str
    mixed: bool
    ask: bool
    rating: int
    aborts: int
    busy_in: frozenset[str]
    """The games during which they asked. Any other that makes them busy ends the search (R7)."""


@dataclass(slots=True, eq=False)
class _Local:
    """A place whose connection is on this node."""

    viewer: Viewer
    place: Place
    aborts: int
    busy_in: frozenset[str]
    entered_by: str | None = None
    """The id that this node had when the store took the place."""
    offered_until: float | None = None
    gone_because: str = "playing"
    """What it means if the store no longer has the place."""


class Matchmaker:
    def __init__(
        self, context: Context, peers: Peers, admission: Admission, router: Router, shown: Places
    ) -> None:
        self._context, self._peers = context, peers
        self._admission, self._router = admission, router
        self._shown = shown.by_player
        self._local: dict[str, _Local] = {}
        self._withdrawn: dict[str, Viewer | None] = {}
        """By ticket: who is still to be invited, if it turns out to have a room."""
        self._unqueued: set[str] = set()
        self._pairing: set[str] = set()
        self._in_round = self._again = False
        self._alarm = Alarm(context.clock, self._sweep)
        peers.listen(Paired, lambda peer, message: self._hurry())
        peers.listen(Withdrawn, self._left_elsewhere)

    def __len__(self) -> int:
        return len(self._local)

    def add(self, viewer: Viewer, search: Search) -> None:
        context, player = self._context, viewer.player
        if viewer.gone:
            return
        game, mixed, ask, rating, aborts, busy_in = search
        local, shown = self._local.get(player.id), self._shown.get(player.id)
        if local and (local.place.game, local.place.mixed) == (game, mixed):
            local.viewer, local.entered_by = viewer, None
            local.place = local.place._replace(ask=ask)
            local.offered_until = local.offered_until if ask else None
        elif local and local.place.ticket in self._pairing:
            local.viewer = viewer
        else:
            if local:
                self._withdrawn[local.place.ticket] = local.viewer
            since_ms = shown.since_ms if shown and shown.game == game else context.clock.wall_ms()
            ticket = context.rng.randbytes(8).hex()
            place = Place(ticket, player, "", game, rating, mixed, since_ms, ask, delay_ms(aborts))
            local = self._local[player.id] = _Local(viewer, place, aborts, busy_in)
        local.busy_in = busy_in
        self._show(local)
        self._hurry()

    def remove(self, viewer: Viewer, any_connection: bool = False) -> None:
        local = self._local.get(viewer.player.id)
        if local and (any_connection or local.viewer is viewer):
            self._withdraw(local, "left" if any_connection else "disconnected")
            self._hurry()
        if any_connection and self._peers.others:
            self._unqueued.add(viewer.player.id)
            self._peers.send_to_all(Withdrawn(viewer.player.id))
            self._hurry()

    def _left_elsewhere(self, peer: str, message: Withdrawn) -> None:
        if local := self._local.get(message.player_id):
            local.gone_because = "left"

    def _withdraw(self, local: _Local, why: str) -> None:
        del self._local[local.place.player.id]
        self._withdrawn[local.place.ticket] = None if why == "matched" else local.viewer
        self._shown.remove(local.place.player.id, why)

    def _show(self, local: _Local) -> None:
        place, clock, until = local.place, self._context.clock, local.offered_until
        until_ms = None if until is None else clock.wall_ms() + round((until - clock.now()) * 1000)
        shown = ShownPlace(
            game=place.game,
            bot=place.player.bot,
            mixed=place.mixed,
            ask=place.ask,
            since_ms=place.since_ms,
            aborts=local.aborts,
            delay_ms=place.delay_ms,
            offered_until_ms=until_ms,
        )
        self._shown.put(place.player.id, shown)

    def _hurry(self) -> None:
        self._again = True
        self._alarm.ring_by(self._context.clock.now() + min(SWEEP_SECONDS, len(self) / 1000))

    def _sweep(self) -> None:
        if not self._in_round and not self._context.lifecycle.stopping:
            self._context.spawn(self._round())

    async def _round(self) -> None:
        self._in_round, self._again = True, False
        try:
            with suppress(Refusal):  # The next round tries again.
                if self._peers.holds():
                    self._pair(*await self._exchange())
        finally:
            self._in_round = False
            if self._again:
                self._hurry()
            elif self._local or self._withdrawn or self._unqueued:
                self._alarm.ring_by(self._context.clock.now() + SWEEP_SECONDS)

    async def _exchange(self) -> tuple[list[Place], Blocked]:
        """Write our changes, collect our rooms, and give those who still wait."""
        store, me, here = self._context.store, self._peers.me, list(self._local.values())
        tickets, unqueued = list(islice(self._withdrawn, REMOVED_AT_ONCE)), sorted(self._unqueued)
        as_sent = [local.place for local in here]
        entering = [(it.place._replace(node=me), it.busy_in) for it in here if it.entered_by != me]

        def work(sql: Sql) -> tuple[dict[str, str], list[Place], Blocked]:
            rooms = places.remove(sql, tickets, unqueued)
            for place, busy_in in entering:
                lock(sql, place.player.id)
                if busy.rooms_of(sql, place.player.id) <= busy_in:
                    places.enter(sql, place)
            queue = places.seen_by(sql, me)
            return rooms, queue, blocks.among(sql, [place.player.id for place in queue])

        changes = entering or tickets or unqueued
        rooms, queue, blocked = await (write(store, work) if changes else store.read(work))
        self._unqueued.difference_update(unqueued)
        for ticket in tickets:
            if (viewer := self._withdrawn.pop(ticket)) and (room := rooms.get(ticket)):
                self._router.invite(room, [viewer])
        ours = {place.ticket: place for place in queue if place.node == me}
        for local, place in zip(here, as_sent, strict=True):
            if self._local.get(place.player.id) is local and local.place is place:
                self._follow_store(local, ours.get(local.place.ticket), me)
        return [place for place in queue if place.room is None], blocked

    def _follow_store(self, local: _Local, stored: Place | None, me: str) -> None:
        if stored and stored.room:
            if stored.ticket not in self._pairing:
                self._withdraw(local, "matched")
                self._router.invite(stored.room, [local.viewer])
        elif stored:
            local.entered_by = me
        elif self._peers.holds() and self._peers.me == me:
            self._withdraw(local, local.gone_because)

    def _pair(self, queue: list[Place], blocked: Blocked) -> None:
        peers, now_ms = self._peers, self._context.clock.wall_ms()
        free = [
            place
            for place in queue
            if place.ticket not in self._pairing and place.ticket not in self._withdrawn
            if peers.reaches(place.node)
        ]
        pairs, offers = plan(free, now_ms, blocked)
        self._offer({place.ticket for pair in offers for place in pair})
        for pair in pairs:
            last = max(pair, key=lambda place: (place.since_ms, place.ticket))
            involved = any(place.node == peers.me for place in pair)
            if last.node == peers.me or (involved and last.since_ms < now_ms - ANYONES_MS):
                self._context.spawn(self._open_room(pair))

    def _offer(self, tickets: set[str]) -> None:
        now = self._context.clock.now()
        for local in [local for local in self._local.values() if local.place.ask]:
            offered = local.place.ticket in tickets
            if offered == (local.offered_until is None):
                local.offered_until = now + OFFER_SECONDS if offered else None
                self._show(local)
            elif local.offered_until is not None and local.offered_until <= now:
                self._withdraw(local, "unanswered")
                self._hurry()

    async def _open_room(self, pair: Pair) -> None:
        tickets, players = [place.ticket for place in pair], [place.player for place in pair]

        def store(sql: Sql) -> None:
            new_room.hold_players(sql)
            places.seat(sql, tickets, new_room.code)
            new_room.store(sql)

        self._pairing.update(tickets)
        try:
            spec = await within_daily_limit(self._context, quick_match_spec(pair[0].game, players))
            new_room = self._admission.deal(spec)
            await store_room(self._context.store, self._router, new_room, store)
        except Refusal:
            return  # The next round sees who still waits, and a room that landed after all.
        finally:
            self._pairing.difference_update(tickets)
        viewers = []
        for place in pair:
            local = self._local.get(place.player.id)
            if local and local.place.ticket == place.ticket:
                self._withdraw(local, "matched")
                viewers.append(local.viewer)
            self._peers.send(place.node, Paired())
        self._router.open(new_room, {player.id: player.name for player in players}, viewers)
        self._hurry()
