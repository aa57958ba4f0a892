"""The hourly round that applies the retention settings.

A room in memory and a player who is connected are never pruned.
"""

from collections.abc import Awaitable, Callable, Container, Iterable
from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import DAY_MS, Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import (
    audit_log,
    places,
    players,
    pruning,
    reports,
    tournaments,
)
from patternhall.server.store.interface import Sql, write

FIRST_SECONDS = 60
EVERY_SECONDS = 3600
NEVER_STARTED_DAYS = 30
NO_PERSON_DAYS = 365
RENEW_SECONDS = 1
RECHECK_ROUNDS = 30 * 24
"""Each guest and room is looked at on turning old, and a guest also when a game of theirs is
deleted. For the few that lose their last reason to be kept in another way, all are looked at again
after this many rounds."""

Find = Callable[..., tuple[list[str], pruning.Cursor | None]]
"""Reads on from `after`, and gives what is to be deleted and where it stopped."""


class Retention:
    def __init__(self, context: Context, rooms: Container[str], connections: Connections) -> None:
        self._context, self._rooms, self._connections = context, rooms, connections
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._round()))
        self.rooms_deleted: Signal[list[str]] = Signal()
        """With their players."""
        self._rounds = 0
        self._checked: dict[str, pruning.Cursor] = {}
        """For each of the searches, how far it has looked."""
        self._opened: set[str] = set()
        self._renewal = Alarm(context.clock, lambda: context.spawn(self._renew()))

    def start(self) -> None:
        self._alarm.ring_by(self._context.clock.now() + FIRST_SECONDS)

    def stop(self) -> None:
        self._alarm.cancel()
        self._renewal.cancel()

    def room_opened(self, code: str) -> None:
        """Have a saved game's days start again, with those of the rooms opened around it."""
        if self._context.settings.saved_game_days:
            self._opened.add(code)
            self._renewal.ring_by(self._context.clock.now() + RENEW_SECONDS)

    async def _renew(self) -> None:
        context, codes = self._context, sorted(self._opened)
        self._opened.clear()
        renew = partial(pruning.renew, codes=codes, wall_ms=context.clock.wall_ms())
        try:
            await write(context.store, renew)
        except Refusal:
            self._opened.update(codes)  # The next round or opening tries again.

    async def _round(self) -> None:
        settings = self._context.settings
        self._alarm.ring_by(self._context.clock.now() + EVERY_SECONDS)
        self._rounds += 1
        if self._rounds % RECHECK_ROUNDS == 0:
            self._checked.clear()
        with suppress(Refusal):  # The store is down, and the next round catches up.
            calendar = self._context.calendar
            await self._mark_seen()
            if self._opened:
                await self._renew()

            def before(days: int | None) -> int:
                return calendar.before(days * DAY_MS) if days else 0

            guest_ms, record_ms = before(settings.guest_days), before(settings.record_days)
            unseen = pruning.Unseen(guest_ms, min(guest_ms, record_ms))
            untouched = pruning.Untouched(
                before(NEVER_STARTED_DAYS),
                before(NO_PERSON_DAYS),
                record_ms,
                before(settings.saved_game_days),
            )
            await self._prune_rooms(untouched, unseen)
            await self._prune_tournaments(record_ms, unseen)
            await self._prune_guests(unseen)
            await self._prune_notes(record_ms, calendar.before(reports.KEPT_MS))

    async def _mark_seen(self) -> None:
        """Mark everyone connected here as seen, long before any node could think them gone."""
        context, sessions = self._context, list(self._connections)
        now_ms = context.clock.wall_ms()
        for start in range(0, len(sessions), pruning.BATCH):
            if context.lifecycle.stopping:
                return
            some = sessions[start : start + pruning.BATCH]
            mark = partial(
                players.mark_present,
                player_ids=[session.player.id for session in some],
                secrets=[session.token_hash for session in some],
                wall_ms=now_ms,
                unless_since_ms=now_ms - DAY_MS // 2,
            )
            await write(context.store, mark)

    async def _prune_rooms(self, untouched: pruning.Untouched, unseen: pruning.Unseen) -> None:
        by_setting = {"record": untouched.record_ms, "saved_game": untouched.saved_game_ms}
        for kind, own_ms in by_setting.items():
            self._checked.pop(kind, None)  # What a setting spared last time may be due by now.
            find = partial(pruning.old_rooms, finished=kind == "record", untouched=untouched)
            delete = partial(self._delete_rooms, kind=kind, untouched=untouched, unseen=unseen)
            for search, before_ms in (
                (kind, own_ms),
                (f"{kind} never started", untouched.never_started_ms),
                (f"{kind} with no person", untouched.no_person_ms),
            ):
                await self._search(search, partial(find, before_ms=before_ms), delete)

    async def _delete_rooms(
        self, codes: list[str], kind: str, untouched: pruning.Untouched, unseen: pruning.Unseen
    ) -> None:
        context = self._context
        while codes and not context.lifecycle.stopping:
            some, codes = codes[: pruning.BATCH], codes[pruning.BATCH :]
            idle = [code for code in some if code not in self._rooms and code not in self._opened]
            delete = partial(pruning.delete_rooms, codes=idle, untouched=untouched)
            deleted, members = await write(context.store, delete)
            context.metrics.pruned.labels(kind).inc(deleted)
            if members:
                self.rooms_deleted.emit(members)
            await self._delete_guests(members, unseen)

    async def _prune_tournaments(self, before_ms: int, unseen: pruning.Unseen) -> None:
        context, find = self._context, partial(tournaments.old, before_ms=before_ms)
        while not context.lifecycle.stopping and (codes := await context.store.read(find)):
            members = await write(context.store, partial(tournaments.delete, codes=codes))
            context.metrics.pruned.labels("tournament").inc(len(codes))
            await self._delete_guests(members, unseen)

    async def _prune_notes(self, log_ms: int, reports_ms: int) -> None:
        now_ms = self._context.clock.wall_ms()

        def work(sql: Sql) -> None:
            places.forget_uncollected(sql, now_ms)
            audit_log.forget_old(sql, log_ms)
            reports.forget_old(sql, reports_ms)

        if not self._context.lifecycle.stopping:
            await write(self._context.store, work)

    async def _prune_guests(self, unseen: pruning.Unseen) -> None:
        for search, before_ms in unseen._asdict().items():
            find = partial(pruning.unused_guests, before_ms=before_ms, unseen=unseen)
            await self._search(search, find, partial(self._delete_guests, unseen=unseen))

    async def _search(
        self, name: str, find: Find, delete: Callable[[list[str]], Awaitable[None]]
    ) -> None:
        """Go on with a search from where it last stopped, and delete what it finds."""
        while not self._context.lifecycle.stopping:
            after = self._checked.get(name, pruning.START)
            found, checked = await self._context.store.read(partial(find, after=after))
            if checked is None:
                return
            await delete(found)
            self._checked[name] = checked

    async def _delete_guests(self, player_ids: Iterable[str], unseen: pruning.Unseen) -> None:
        context, left = self._context, sorted(set(player_ids))
        while left and not context.lifecycle.stopping:
            some, left = left[: pruning.BATCH], left[pruning.BATCH :]
            away = [player_id for player_id in some if not self._connections.of(player_id)]
            delete = partial(pruning.delete_guests, player_ids=away, unseen=unseen)
            if away and (deleted := await write(context.store, delete)):
                context.metrics.pruned.labels("guest").inc(deleted)
