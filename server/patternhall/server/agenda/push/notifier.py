"""Decides who is notified: a subscriber with no page in view, once in the whole cluster."""

from collections.abc import Container, Iterable
from functools import partial
from itertools import islice

from patternhall.protocol.errors import Refusal
from patternhall.server.agenda.push import occasions
from patternhall.server.agenda.push.courier import Courier
from patternhall.server.agenda.push.occasions import Notification
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import web_push
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.web_push import Subscription
from patternhall.server.tournaments.saved import Saved

MAX_WAITING = 10_000
AT_ONCE = 100
GATHER_SECONDS = 0.1
RETRY_SECONDS = 5.0
WARNING_MS = 600_000
"""Before a tournament's start."""
REMIND_SECONDS = 60
"""From then on it looks again this often, for entrants who had a page in view."""

_Due = list[tuple[Notification, list[Subscription]]]


class Notifier:
    def __init__(self, context: Context, in_view: Container[str], courier: Courier) -> None:
        self._context, self._in_view, self._courier = context, in_view, courier
        self._waiting: dict[tuple[str, str], Notification] = {}
        self._busy = False
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._serve()))
        self._starts: dict[str, Alarm] = {}

    def room_changed(self, room: Room, before: RoomState | None) -> None:
        match = before and before.match
        if not match:
            self.notify(occasions.of_room(room, before))
        elif match.deadline is None:  # Few of its moves are an occasion.
            for who in room.state.head.seats:
                if who and who.kind != "ai" and who.id not in self._in_view:
                    return self.notify(occasions.of_room(room, before))
        return None

    def tournament_stepped(self, saved: Saved) -> None:
        code, tournament = saved.row.code, saved.tournament
        if alarm := self._starts.pop(code, None):
            alarm.close()
        starts_ms = tournament.plan.starts_ms
        if starts_ms and tournament.status == "waiting" and tournament.paused_ms is None:
            clock = self._context.clock
            warn = partial(self._warn, code, saved.row.title, starts_ms, tournament.active)
            self._starts[code] = alarm = Alarm(clock, warn)
            alarm.ring_by(clock.now() + max(0, starts_ms - WARNING_MS - clock.wall_ms()) / 1000)

    def notify(self, notifications: Iterable[Notification]) -> None:
        for each in notifications:
            if each.player in self._in_view:
                continue
            if len(self._waiting) >= MAX_WAITING:
                self._context.metrics.notifications.labels("dropped").inc()
                continue
            self._waiting[each.player, each.subject] = each
            if not self._busy:
                self._alarm.ring_by(self._context.clock.now() + GATHER_SECONDS)

    def _warn(self, code: str, title: str, starts_ms: int, entrants: list[str]) -> None:
        clock = self._context.clock
        if (now_ms := clock.wall_ms()) >= starts_ms:
            self._starts.pop(code).close()
        else:
            self.notify(occasions.of_start(id, code, title, starts_ms, now_ms) for id in entrants)
            self._starts[code].ring_by(clock.now() + REMIND_SECONDS)

    async def _serve(self) -> None:
        context, self._busy = self._context, True
        try:
            while self._waiting and not context.lifecycle.stopping:
                batch = dict(islice(self._waiting.items(), AT_ONCE))
                due = await context.store.read(partial(_unmarked, list(batch.values())))
                if due:
                    due = await write(context.store, partial(_mark, due, context.clock.wall_ms()))
                for key, notification in batch.items():
                    if self._waiting[key] is notification:
                        del self._waiting[key]
                for notification, subscriptions in due:
                    for subscription in subscriptions:
                        self._courier.send(subscription, notification)
        except Refusal:
            self._alarm.ring_by(context.clock.now() + RETRY_SECONDS)
        finally:
            self._busy = False


def _unmarked(notifications: list[Notification], sql: Sql) -> _Due:
    held = web_push.of_players(sql, sorted({each.player for each in notifications}))
    return [
        (each, own)
        for each in sorted(notifications)
        if (own := [it for it in held if it.player == each.player])
        and not web_push.is_marked(sql, each.player, each.occasion)
    ]


def _mark(due: _Due, wall_ms: int, sql: Sql) -> _Due:
    """Keep those that no other node has marked first."""
    return [(it, own) for it, own in due if web_push.mark(sql, it.player, it.occasion, wall_ms)]
