"""Letting new games and aids in only while they cost the running games nothing."""

from collections.abc import Callable, Sized

from patternhall.protocol.errors import unavailable
from patternhall.server.base.limits import over_limit
from patternhall.server.context import Context
from patternhall.server.jobs import JobQueue, no_worker
from patternhall.server.rooms.create import NewRoom, RoomSpec, deal_room
from patternhall.server.store import meta
from patternhall.server.store.interface import write


class Admission:
    def __init__(
        self, context: Context, jobs: JobQueue, rooms: Sized, may_own_rooms: Callable[[], bool]
    ) -> None:
        self._context, self._jobs, self._rooms = context, jobs, rooms
        self._may_own_rooms = may_own_rooms
        self.daily_secret = ""

    async def start(self) -> None:
        candidate, store = self._context.rng.randbytes(32).hex(), self._context.store
        self.daily_secret = await write(store, lambda sql: meta.daily_secret(sql, candidate))

    def admit_game(self, with_ai: bool) -> None:
        """Raises Refusal if a new game would be at the cost of the running ones."""
        context, settings = self._context, self._context.settings
        if not self._may_own_rooms():
            raise unavailable()
        if not context.lifecycle.takes_games:
            raise unavailable("this server is about to restart and takes no new games")
        if len(self._rooms) >= settings.live_rooms:
            raise over_limit(settings, "live_rooms")
        if context.store.lag * 1000 > settings.store_lag_ms:
            raise over_limit(settings, "store_lag_ms")
        if with_ai and self._jobs.lag * 1000 > settings.ai_lag_ms:
            raise over_limit(settings, "ai_lag_ms")

    def deal(self, spec: RoomSpec) -> NewRoom:
        """Raises Refusal. The caller stores the room, and then has the router open it."""
        context = self._context
        self.admit_game(spec.has_ai)
        if spec.creator:
            context.rates.new_rooms.spend(spec.creator)
        return deal_room(spec, context.rng, self.daily_secret, context.clock.wall_ms())

    def admit_aid(self, player_id: str, cost: int = 1) -> None:
        """Raises Refusal unless a worker may be troubled for this player."""
        settings = self._context.settings
        if self._jobs.lag * 1000 > settings.ai_lag_ms:
            raise over_limit(settings, "ai_lag_ms")
        if not self._jobs.takes_aids:
            raise no_worker()
        self._context.rates.aids.spend(player_id, cost)
