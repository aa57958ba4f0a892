"""Who is here: the `online` page, and a player's public page."""

from dataclasses import dataclass

from msgspec.structs import asdict

from patternhall.protocol import presence as ask
from patternhall.protocol.replies import Ok
from patternhall.server.lobby.online import FIRST_PAGE, OnlinePages, public_games
from patternhall.server.lobby.roster import Roster
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import players, public, ratings
from patternhall.server.store.interface import Sql

RESULTS = 20


@dataclass(frozen=True)
class Presence:
    roster: Roster
    pages: OnlinePages

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Online: self.online,
                ask.LeaveOnline: self.leave_online,
                ask.PublicProfile: self.public_profile,
            }
        )

    async def online(self, session: Session, request: ask.Online, reply: Reply) -> None:
        page = await self.pages.page(request.page, session)
        if request.follow:
            self.pages.pusher.follow(session, FIRST_PAGE, page)
        reply(ask.OnlinePage(**asdict(page)))

    async def leave_online(self, session: Session, request: ask.LeaveOnline, reply: Reply) -> None:
        self.pages.pusher.forget(session)
        reply(Ok())

    async def public_profile(
        self, session: Session, request: ask.PublicProfile, reply: Reply
    ) -> None:
        player_id, online = request.player, request.player in self.roster

        def work(sql: Sql) -> ask.PublicProfilePage:
            return ask.PublicProfilePage(
                player=players.existing(sql, player_id),
                online=online,
                allows_challenges=bool(public.challengeable(sql, [player_id])),
                ratings=ratings.of_player(sql, player_id),
                results=public_games(sql, public.results(sql, RESULTS, player_id)),
            )

        reply(await session.query(work))
