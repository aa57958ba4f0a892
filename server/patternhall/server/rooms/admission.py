"""Letting new games and aids in only while they cost the running games nothing."""

from collections.abc import Callable, Sequence, Sized
from random import Random

from patternhall.protocol.errors import unavailable
from patternhall.server.context import Context
from patternhall.server.jobs import JobQueue, no_worker
from patternhall.server.limits.payers import Payer
from patternhall.server.limits.rates import over_limit
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.create import NewRoom, RoomSpec, deal_room
from patternhall.server.rooms.room_counts import RoomCounts
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import meta
from patternhall.server.store.interface import write

ROOMS_PER_AI_SEAT = 2
"""What an address pays for each AI seat beyond the first, whose moves nobody else pays for."""
ENTRIES_PER_MOVE = 20
"""Loading this many of a room's entries costs about as much as a move."""
MOVES_ALWAYS_ALLOWED = 500
"""For each seat, so that no racer can end the others' game by making its log long."""


class Admission:
    def __init__(
        self, context: Context, jobs: JobQueue, rooms: Sized, may_own_rooms: Callable[[], bool]
    ) -> None:
        self._context, self._jobs, self._rooms = context, jobs, rooms
        self._may_own_rooms = may_own_rooms
        self.room_counts = RoomCounts(context.rates.payers)
        self.daily_secret = ""
        self.dealer: Callable[[RoomSpec], Random] | None = None
        """Set only in the soak's own server, whose deals follow from a seed."""

    async def start(self) -> None:
        candidate, store = self._context.rng.randbytes(32).hex(), self._context.store
        self.daily_secret = await write(store, lambda sql: meta.daily_secret(sql, candidate))

    def admit_game(self, with_ai: bool, player_id: str = "") -> None:
        """Raises Refusal if a new game would be at the cost of the running ones."""
        context, settings = self._context, self._context.settings
        if not self._may_own_rooms():
            raise unavailable()
        if not context.lifecycle.takes_games:
            raise unavailable("this server is about to restart and takes no new games")
        payer = context.rates.payers.of(player_id)
        if self.room_counts.crowds(payer, settings.rooms_per_address):
            raise over_limit(settings, "rooms_per_address", "finish or resign one")
        while len(self._rooms) >= settings.live_rooms:
            if not self.room_counts.unload_a_finished_room():
                raise over_limit(settings, "live_rooms")
        if context.store.lag * 1000 > settings.store_lag_ms:
            raise over_limit(settings, "store_lag_ms")
        if with_ai and self._jobs.lag(payer) * 1000 > settings.ai_lag_ms:
            raise over_limit(settings, "ai_lag_ms")

    def deal(self, spec: RoomSpec) -> NewRoom:
        """Admit and deal a new room, or raise Refusal.

        The caller stores the room, and then has the router open it.
        """
        context = self._context
        self.admit_game(spec.has_ai, spec.creator or "")
        if spec.creator:
            ai_seats = sum(bool(seat and seat.level) for seat in spec.seats)
            size = 1 + ROOMS_PER_AI_SEAT * max(0, ai_seats - 1)
            context.rates.new_rooms.spend(spec.creator, address_cost=size)
        dealer = self.dealer(spec) if self.dealer else None
        return deal_room(spec, context.rng, self.daily_secret, context.clock.wall_ms(), dealer)

    def admit_aid(self, player_id: str, cost: int = 1) -> Payer:
        """Raises Refusal unless a worker may be troubled for this player."""
        settings, rates = self._context.settings, self._context.rates
        payer = rates.payers.of(player_id)
        if self._jobs.lag(payer) * 1000 > settings.ai_lag_ms:
            raise over_limit(settings, "ai_lag_ms")
        if not self._jobs.takes_aids(payer):
            raise no_worker()
        rates.aids.spend(player_id, cost)
        return payer

    def admit_entry(self, state: RoomState, moves_made: int = MOVES_ALWAYS_ALLOWED) -> None:
        """Raises Refusal if the room's log would take too long to load."""
        settings = self._context.settings
        if moves_made >= MOVES_ALWAYS_ALLOWED and _entries(state) >= settings.entries_per_room:
            raise over_limit(settings, "entries_per_room", "start another game", 60)

    def charge_load(self, waiting: Sequence[Call], state: RoomState) -> None:
        """Charge the loading of a room to the first who asked for it."""
        if waiting and (cost := _entries(state) // ENTRIES_PER_MOVE):
            self._context.rates.moves.charge(waiting[0].viewer.player.id, cost)


def _entries(state: RoomState) -> int:
    """How many entries it takes to load the room."""
    head = state.head
    return state.length - (head.checkpoint_seq and head.checkpoint_seq - head.started_seq)
