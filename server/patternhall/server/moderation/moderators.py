"""The requests that only a moderator may make."""

from dataclasses import dataclass, field
from functools import partial

from cachetools import LRUCache

from patternhall.protocol import moderation as ask
from patternhall.protocol.replies import Ok, Renamed
from patternhall.server.base.clock import DAY_MS
from patternhall.server.base.ids import tidy
from patternhall.server.context import Context
from patternhall.server.moderation.powers import Actor, Powers
from patternhall.server.players.names import DELETED
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import audit_log, bans, reports, statistics
from patternhall.server.store.interface import Sql, T, Work

OPERATION_COST = 5
"""In look-ups. So a moderator gone bad needs more than a day to push the log's past out of it."""
ACTIVITY_DAYS = 14
SETTLED_MS = 60_000
"""After midnight, when no game of the day before is still being committed."""


@dataclass(frozen=True)
class Moderators:
    context: Context
    powers: Powers
    _past_days: LRUCache[int, ask.DayOfPlay] = field(
        default_factory=lambda: LRUCache(2 * ACTIVITY_DAYS)
    )
    """By their midnight. Each is counted once, since that reads all of its games."""

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Bans: self.list_bans,
                ask.Reports: self.list_reports,
                ask.ModerationLog: self.list_audit_log,
                ask.Activity: self.activity,
                ask.RenamePlayer: self.rename,
                ask.Ban: self.ban,
                ask.Unban: self.unban,
                ask.Unlist: self.unlist,
                ask.CloseRoom: self.close_room,
                ask.TakeDownTournament: self.take_down,
                ask.Pin: self.pin,
                ask.PauseGuests: self.pause_guests,
                ask.DismissReports: self.dismiss_reports,
            }
        )

    async def list_bans(self, session: Session, request: ask.Bans, reply: Reply) -> None:
        page = self.context.clock.wall_ms(), request.start, request.limit
        reply(ask.BanList(await self._look(session, lambda sql: bans.in_force(sql, *page))))

    async def list_reports(self, session: Session, request: ask.Reports, reply: Reply) -> None:
        page = request.start, request.limit
        reply(ask.ReportList(await self._look(session, lambda sql: reports.reported(sql, *page))))

    async def list_audit_log(
        self, session: Session, request: ask.ModerationLog, reply: Reply
    ) -> None:
        page = request.start, request.limit, DELETED
        reply(ask.AuditPage(await self._look(session, lambda sql: audit_log.latest(sql, *page))))

    async def activity(self, session: Session, request: ask.Activity, reply: Reply) -> None:
        now_ms = self.context.clock.wall_ms()
        days: list[ask.DayOfPlay] = []
        for days_ago in range(ACTIVITY_DAYS):
            midnight_ms = (now_ms // DAY_MS - days_ago) * DAY_MS
            day = self._past_days.get(midnight_ms) if days_ago else None
            count = partial(statistics.day_of_play, midnight_ms=midnight_ms)
            if day is None:
                day = await self._look(session, count)
            days.append(day)
            if now_ms > midnight_ms + DAY_MS + SETTLED_MS:
                self._past_days[midnight_ms] = day
        reply(ask.ActivityPage(days))

    async def rename(self, session: Session, request: ask.RenamePlayer, reply: Reply) -> None:
        actor = await self._actor(session)
        reply(Renamed(await self.powers.rename(actor, request.player, request.name, request.lock)))

    async def ban(self, session: Session, request: ask.Ban, reply: Reply) -> None:
        actor = await self._actor(session)
        await self.powers.ban(actor, request.subject, request.reason, request.minutes)
        reply(Ok())

    async def unban(self, session: Session, request: ask.Unban, reply: Reply) -> None:
        await self.powers.unban(await self._actor(session), request.subject)
        reply(Ok())

    async def unlist(self, session: Session, request: ask.Unlist, reply: Reply) -> None:
        actor = await self._actor(session)
        await self.powers.unlist(actor, request.player, request.board, request.undo)
        reply(Ok())

    async def close_room(self, session: Session, request: ask.CloseRoom, reply: Reply) -> None:
        actor = await self._actor(session)
        session.check_code(tidy(request.room))
        await self.powers.close_room(actor, request.room)
        reply(Ok())

    async def take_down(
        self, session: Session, request: ask.TakeDownTournament, reply: Reply
    ) -> None:
        actor = await self._actor(session)
        session.check_code(tidy(request.tournament))
        await self.powers.take_down(actor, request.tournament)
        reply(Ok())

    async def pin(self, session: Session, request: ask.Pin, reply: Reply) -> None:
        await self.powers.pin(await self._actor(session), request.text, request.minutes)
        reply(Ok())

    async def pause_guests(self, session: Session, request: ask.PauseGuests, reply: Reply) -> None:
        await self.powers.pause_guests(await self._actor(session), request.minutes)
        reply(Ok())

    async def dismiss_reports(
        self, session: Session, request: ask.DismissReports, reply: Reply
    ) -> None:
        await self.powers.dismiss_reports(await self._actor(session), request.player)
        reply(Ok())

    async def _actor(self, session: Session) -> Actor:
        """Charge for an operation, and give its actor.

        A read turns strangers away, so that they never cost a commit.
        """
        await self._look(session, lambda sql: None, OPERATION_COST)
        return Actor(session.player.id, session.token_hash)

    async def _look(self, session: Session, look: Work[T], cost: int = 1) -> T:
        actor = Actor(session.player.id, session.token_hash)

        def work(sql: Sql) -> T:
            actor.check(sql)
            return look(sql)

        return await session.query(work, cost)
