"""The requests that look at tournaments."""

from dataclasses import dataclass
from functools import partial

from patternhall.protocol import tournaments as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.protocol.values import MAX_INTEGER
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import pages, saved, series
from patternhall.server.tournaments.followers import LIST, Followers


@dataclass(frozen=True)
class Looking:
    context: Context
    followers: Followers

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Tournament: self.page,
                ask.Tournaments: self.listed,
                ask.UnfollowTournaments: self.unfollow,
                ask.TournamentHistory: self.history,
                ask.PastTournaments: self.past,
                ask.Series: self.series,
            }
        )

    async def page(self, session: Session, request: ask.Tournament, reply: Reply) -> None:
        code = ids.tidy(request.tournament)
        page = await self.followers.page(code, partial(session.query, code=code))
        reply(page.asked_for(request.round, self.context.clock.wall_ms()))
        if request.follow:
            self.followers.pusher.follow(session, code, page)

    async def listed(self, session: Session, request: ask.Tournaments, reply: Reply) -> None:
        listings = await self.followers.listings.get(session)
        reply(ask.TournamentList(listings))
        if request.follow:
            self.followers.pusher.follow(session, LIST, listings)

    async def unfollow(
        self, session: Session, request: ask.UnfollowTournaments, reply: Reply
    ) -> None:
        self.followers.pusher.unfollow(session, ids.tidy(request.tournament or LIST))
        reply(Ok())

    async def history(self, session: Session, request: ask.TournamentHistory, reply: Reply) -> None:
        player_id, before = session.player.id, _read_cursor(request.before)

        def work(sql: Sql) -> ask.TournamentHistoryPage:
            found = tournaments.of_player(sql, player_id, before, request.limit + 1)
            own = found[: request.limit]
            entries = [
                ask.OwnTournament(about, bool(each.entered), _rank(each))
                for each, about in zip(own, pages.listings(sql, [o.row for o in own]), strict=True)
            ]
            cursor = f"{own[-1].created_ms}-{own[-1].row.code}" if found != own else None
            return ask.TournamentHistoryPage(entries, cursor)

        reply(await session.query(work))

    async def past(self, session: Session, request: ask.PastTournaments, reply: Reply) -> None:
        before = _read_cursor(request.before)

        def work(sql: Sql) -> ask.PastTournamentList:
            found = tournaments.past(sql, before, request.limit + 1)
            shown = found[: request.limit]
            cursor = f"{shown[-1][0]}-{shown[-1][1].code}" if found != shown else None
            return ask.PastTournamentList(pages.listings(sql, [row for _, row in shown]), cursor)

        reply(await session.query(work))

    async def series(self, session: Session, request: ask.Series, reply: Reply) -> None:
        code = ids.tidy(request.tournament)
        reply(await session.query(partial(series.read_series, code=code), series.COST, code))


def _rank(own: tournaments.Membership) -> int | None:
    """A final place as the standings show it now, since bans come and go after the end."""
    if own.place is None or saved.decode_summary(own.row.body).rules == 1:
        return own.place
    return own.place - own.banned_ahead


def _read_cursor(text: str | None) -> tuple[int, str]:
    if text is None:
        return MAX_INTEGER, ""
    created_ms, _, code = text.partition("-")
    if not (created_ms.isdecimal() and len(created_ms) < 16 and ids.is_room_code(code)):
        raise Refusal("malformed", "`before` must be the `next` of an earlier page")
    return int(created_ms), code
