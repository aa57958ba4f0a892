"""The hourly round that applies the retention settings."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import DAY_MS, Alarm
from patternhall.server.store import pruning
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock

if TYPE_CHECKING:
    from patternhall.server.app import App

FIRST_SECONDS = 60
EVERY_SECONDS = 3600


class Pruner:
    def __init__(self, app: "App") -> None:
        self._app = app
        self.alarm = Alarm(app.clock, lambda: app.spawn(self._round()))

    def start(self) -> None:
        self.alarm.ring_by(self._app.clock.now() + FIRST_SECONDS)

    async def _round(self) -> None:
        self.alarm.ring_by(self._app.clock.now() + EVERY_SECONDS)
        with suppress(Refusal):  # The store is down, and the next round catches up.
            await self._prune_all()

    async def _prune_all(self) -> None:
        app, settings = self._app, self._app.settings
        rooms = pruning.delete_rooms, app.rooms.__contains__
        guests = pruning.delete_players, lambda player_id: bool(app.connections.of(player_id))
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
        app = self._app
        before_ms = app.clock.wall_ms() - days * DAY_MS

        def remove(unused: set[str], sql: Sql) -> int:
            lock(sql, "pruning")
            return delete(sql, [key for key in find(sql, before_ms) if key in unused])

        while not app.stopping:
            old = await app.store.read(lambda sql: find(sql, before_ms))
            unused = {key for key in old if not in_use(key)}
            removed = await write(app.store, partial(remove, unused)) if unused else 0
            if not removed:
                return
            app.metrics.pruned.labels(kind).inc(removed)
