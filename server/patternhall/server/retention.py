"""The hourly round that applies the retention settings."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import DAY_MS, Alarm
from patternhall.server.context import Context
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import players, pruning, seekers
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock

FIRST_SECONDS = 60
EVERY_SECONDS = 3600


class Retention:
    def __init__(self, context: Context, rooms: Container[str], connections: Connections) -> None:
        self._context, self._rooms, self._connections = context, rooms, connections
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._round()))

    def start(self) -> None:
        self._alarm.ring_by(self._context.clock.now() + FIRST_SECONDS)

    def stop(self) -> None:
        self._alarm.cancel()

    async def _round(self) -> None:
        self._alarm.ring_by(self._context.clock.now() + EVERY_SECONDS)
        with suppress(Refusal):  # The store is down, and the next round catches up.
            await self._mark_seen()
            await self._prune_all()

    async def _mark_seen(self) -> None:
        """Whoever is connected here counts as seen, long before any node could think them gone."""
        now_ms = self._context.clock.wall_ms()
        connected = sorted({session.player.id for session in self._connections})

        def work(sql: Sql) -> None:
            players.mark_all_seen(sql, connected, now_ms, unless_since_ms=now_ms - DAY_MS // 2)
            seekers.forget_stranded(sql, now_ms)

        await write(self._context.store, work)

    async def _prune_all(self) -> None:
        settings = self._context.settings
        rooms = pruning.delete_rooms, self._rooms.__contains__
        guests = pruning.delete_players, lambda player_id: bool(self._connections.of(player_id))
        await self._prune("record", pruning.old_records, settings.record_days, *rooms)
        await self._prune("saved_game", pruning.old_saved_games, settings.saved_game_days, *rooms)
        await self._prune("guest", pruning.unused_guests, settings.guest_days, *guests)

    async def _prune(
        self,
        kind: str,
        find: Callable[[Sql, int], list[str]],
        days: int,
        delete: Callable[[Sql, Sequence[str]], int],
        in_use: Callable[[str], bool],
    ) -> None:
        context = self._context
        before_ms = context.clock.wall_ms() - days * DAY_MS

        def remove(unused: set[str], sql: Sql) -> int:
            lock(sql, "pruning")
            return delete(sql, [key for key in find(sql, before_ms) if key in unused])

        while not context.lifecycle.stopping:
            old = await context.store.read(lambda sql: find(sql, before_ms))
            unused = {key for key in old if not in_use(key)}
            removed = await write(context.store, partial(remove, unused)) if unused else 0
            if not removed:
                return
            context.metrics.pruned.labels(kind).inc(removed)
