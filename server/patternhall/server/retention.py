"""The hourly round that applies the retention settings."""

from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.base.ageing import Calendar
from patternhall.server.base.clock import DAY_MS, Alarm, iso_time
from patternhall.server.context import Context
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import (
    audit_log,
    meta,
    places,
    players,
    pruning,
    reports,
    tournaments,
)
from patternhall.server.store.interface import Sql, write

FIRST_SECONDS = 60
EVERY_SECONDS = 3600
JUMP_DAYS = 8
"""A longer step of the clock is a jump. A server that runs once a week makes none."""
RECHECK_ROUNDS = 30 * 24
"""Each guest is looked at on turning old, and when a game of theirs is deleted. For the few who
lose their last reason to be kept in another way, all are looked at again after this many rounds."""


class Retention:
    def __init__(self, context: Context, rooms: Container[str], connections: Connections) -> None:
        self._context, self._rooms, self._connections = context, rooms, connections
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._round()))
        self._rounds = 0
        self._checked: dict[int, pruning.Cursor] = {}
        """For each age in `Unseen`, how far the players who have reached it were looked at."""

    async def start(self) -> None:
        """Note the time in the store, and schedule the first round.

        Its write also tells a server whose disk is still full that it is not ready.
        """
        self._alarm.ring_by(self._context.clock.now() + FIRST_SECONDS)
        with suppress(Refusal):
            await self._read_clock()

    def stop(self) -> None:
        self._alarm.cancel()

    async def _round(self) -> None:
        settings = self._context.settings
        self._alarm.ring_by(self._context.clock.now() + EVERY_SECONDS)
        self._rounds += 1
        if self._rounds % RECHECK_ROUNDS == 0:
            self._checked.clear()
        with suppress(Refusal):  # The store is down, and the next round catches up.
            calendar = await self._read_clock()
            await self._mark_seen()
            unseen = pruning.Unseen(
                calendar.before(settings.guest_days * DAY_MS),
                calendar.before(max(settings.guest_days, settings.record_days) * DAY_MS),
            )
            for kind, find, days in (
                ("record", pruning.old_records, settings.record_days),
                ("saved_game", pruning.old_saved_games, settings.saved_game_days),
            ):
                await self._prune_rooms(kind, find, calendar.before(days * DAY_MS), unseen)
            await self._prune_tournaments(calendar.before(settings.record_days * DAY_MS), unseen)
            await self._prune_guests(unseen)
            await self._prune_moderation(calendar)

    async def _read_clock(self) -> Calendar:
        settings, now_ms = self._context.settings, self._context.clock.wall_ms()
        days = min(JUMP_DAYS, settings.guest_days, settings.record_days, settings.saved_game_days)

        def work(sql: Sql) -> tuple[Calendar, Calendar]:
            before = meta.calendar(sql, now_ms)
            after = before.at(now_ms, days * DAY_MS)
            meta.set_calendar(sql, after)
            return before, after

        before, after = await write(self._context.store, work)
        if abs(now_ms - before.last_ms) > days * DAY_MS:
            logs.warning("the clock has jumped", was=iso_time(before.last_ms), now=iso_time(now_ms))
        return after

    async def _mark_seen(self) -> None:
        """Mark everyone connected here as seen, long before any node could think them gone."""
        now_ms = self._context.clock.wall_ms()
        connected = sorted({session.player.id for session in self._connections})

        def work(sql: Sql) -> None:
            players.mark_all_seen(sql, connected, now_ms, unless_since_ms=now_ms - DAY_MS // 2)
            places.forget_uncollected(sql, now_ms)

        await write(self._context.store, work)

    async def _prune_rooms(
        self,
        kind: str,
        find: Callable[[Sql, int], list[str]],
        before_ms: int,
        unseen: pruning.Unseen,
    ) -> None:
        store = self._context.store
        while not self._context.lifecycle.stopping:
            old = await store.read(lambda sql: find(sql, before_ms))
            codes = [code for code in old if code not in self._rooms]
            delete = partial(pruning.delete_rooms, codes=codes, before_ms=before_ms)
            deleted, members = await write(store, delete) if codes else (0, [])
            if not deleted:
                return
            self._context.metrics.pruned.labels(kind).inc(deleted)
            await self._delete_guests(members, unseen)

    async def _prune_tournaments(self, before_ms: int, unseen: pruning.Unseen) -> None:
        context, find = self._context, partial(tournaments.old, before_ms=before_ms)
        while not context.lifecycle.stopping and (codes := await context.store.read(find)):
            members = await write(context.store, partial(tournaments.delete, codes=codes))
            context.metrics.pruned.labels("tournament").inc(len(codes))
            await self._delete_guests(members, unseen)

    async def _prune_moderation(self, calendar: Calendar) -> None:
        log_ms = calendar.before(self._context.settings.record_days * DAY_MS)

        def work(sql: Sql) -> None:
            audit_log.forget_old(sql, log_ms)
            reports.forget_old(sql, calendar.before(reports.KEPT_MS))

        if not self._context.lifecycle.stopping:
            await write(self._context.store, work)

    async def _prune_guests(self, unseen: pruning.Unseen) -> None:
        for age, before_ms in enumerate(unseen):
            find = partial(pruning.unused_guests, unseen=unseen, before_ms=before_ms)
            while not self._context.lifecycle.stopping:
                after = self._checked.get(age, (0, ""))
                unused, checked = await self._context.store.read(partial(find, after=after))
                if checked is None:
                    break
                await self._delete_guests(unused, unseen)
                self._checked[age] = checked

    async def _delete_guests(self, player_ids: Iterable[str], unseen: pruning.Unseen) -> None:
        context, left = self._context, sorted(set(player_ids))
        while left and not context.lifecycle.stopping:
            some, left = left[: pruning.BATCH], left[pruning.BATCH :]
            away = [player_id for player_id in some if not self._connections.of(player_id)]
            delete = partial(pruning.delete_guests, player_ids=away, unseen=unseen)
            if away and (deleted := await write(context.store, delete)):
                context.metrics.pruned.labels("guest").inc(deleted)
