"""Admin commands about tournaments."""

from dataclasses import dataclass
from functools import partial

from patternhall.protocol.values import Tagged
from patternhall.server.admin.dispatch import AdminDispatch, Query, Text
from patternhall.server.base.ids import tidy
from patternhall.server.cluster.admin_fanout import Rows
from patternhall.server.context import Context
from patternhall.server.moderation.powers import HOST, Powers
from patternhall.server.store import tournaments
from patternhall.server.tournaments import pages, saved
from patternhall.server.tournaments.runner import Runner


class Tournaments(Query, tag="tournaments", frozen=True):
    pass


class EndTournament(Tagged, tag="end-tournament", frozen=True):
    tournament: Text
    erase: bool = False


@dataclass(frozen=True)
class TournamentCommands:
    context: Context
    runner: Runner
    powers: Powers

    def register(self, admin: AdminDispatch) -> None:
        admin.add({Tournaments: self.list_tournaments, EndTournament: self.end})

    async def list_tournaments(self, command: Tournaments) -> Rows:
        read = self.context.store.read
        shown = "tournament", "title", "game", "format", "status", "round", "entrants", "listed"
        return [
            {name: getattr(about, name) for name in shown} | {"organiser": about.organiser.id}
            for about in await read(lambda sql: pages.listings(sql, tournaments.unfinished(sql)))
        ]

    async def end(self, command: EndTournament) -> Rows:
        code = tidy(command.tournament)
        if command.erase:
            await self.powers.take_down(HOST, code)
        else:
            stored = await self.context.store.read(partial(saved.load, code=code))
            await self.runner.end(code, stored.tournament)
        return [{"ended": code}]
