"""Asking for one's agenda, and dismissing its news."""

from dataclasses import dataclass

from msgspec.structs import asdict

from patternhall.protocol import agenda as ask
from patternhall.protocol.replies import Ok
from patternhall.server.agenda.changes import Changes
from patternhall.server.agenda.followers import Followers
from patternhall.server.context import Context
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import news
from patternhall.server.store.interface import write

GAMES_PER_QUERY = 40
"""So many cost as much as one more look-up."""


@dataclass(frozen=True)
class AgendaRequests:
    context: Context
    followers: Followers
    changes: Changes

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add({ask.Agenda: self.agenda, ask.Dismiss: self.dismiss})

    async def agenda(self, session: Session, request: ask.Agenda, reply: Reply) -> None:
        context, player_id = self.context, session.player.id
        context.rates.queries.spend(player_id)
        sheet = await self.followers.sheet(player_id)
        if extra := len(sheet.games) // GAMES_PER_QUERY:
            context.rates.queries.charge(player_id, extra)
        if request.follow:
            self.followers.follow(session, sheet)
        reply(ask.AgendaPage(**asdict(sheet.shown(context.clock.wall_ms()))))

    async def dismiss(self, session: Session, request: ask.Dismiss, reply: Reply) -> None:
        player_id, news_id = session.player.id, request.news
        self.context.rates.queries.spend(player_id)
        if news_id.isprintable():
            try:
                await write(self.context.store, lambda sql: news.dismiss(sql, player_id, news_id))
            finally:  # A write that seemed to fail may have landed.
                self.changes.of_players([player_id])
        reply(Ok())
