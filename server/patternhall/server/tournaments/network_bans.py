"""Taking those out of tournaments who entered from an address that is then banned."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base.networks import Span, span_of
from patternhall.server.context import Context
from patternhall.server.players.notices import Banned, Notice
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import entries, saved
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.state import Tournament


@dataclass(frozen=True)
class NetworkBans:
    context: Context
    runner: Runner

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, Banned) and (span := span_of(notice.subject)):
            self.context.spawn(self._clear(notice, span))

    async def _clear(self, ban: Banned, span: Span) -> None:
        def find(sql: Sql) -> list[str]:
            codes = (row.code for row in tournaments.unfinished(sql))
            return [c for c in codes if caught(c, saved.load(sql, c, whole=False).tournament)]

        def caught(code: str, tournament: Tournament) -> list[str]:
            """One address is known by its mark, and a wider network by who came from it lately."""
            mark, payers = self.runner.origins.mark(code, ban.subject), self.context.rates.payers
            return [
                each.who.id
                for each in entries.candidates(tournament)
                if each.address_mark is not None and each.who.id not in ban.spared
                if each.address_mark == mark or span.holds(payers.of(each.who.id).address)
            ]

        def clear(code: str, sql: Sql, tournament: Tournament) -> None:
            for player in caught(code, tournament):
                entries.leave(tournament, player, "removed")

        with suppress(Refusal):  # The same ban can be given again.
            for code in await self.context.store.read(find):
                await self.runner.change(code, partial(clear, code))
