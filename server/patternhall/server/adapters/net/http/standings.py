"""`/tournaments/CODE.csv`: a tournament's standings."""

from collections.abc import Iterator

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.base import ids
from patternhall.server.base.spreadsheet import Cell, csv_lines
from patternhall.server.context import Context
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments.pages import Page, read_page

COLUMNS = "points", "buchholz", "sonneborn_berger", "game_difference", "time_ms", "played", "status"
COST = 10
"""In look-ups."""


def routes(context: Context) -> list[Route]:
    async def standings(request: Request, typed: str) -> Response:
        def work(sql: Sql) -> bytes:
            return b"".join(csv_lines(_rows(read_page(sql, ids.tidy(typed)))))

        return Response(await look_up(context, request, work, COST), "text/csv; charset=utf-8")

    return [Route(r"/tournaments/(.*)\.csv", standings, cross_origin=True)]


def _rows(page: Page) -> Iterator[list[Cell]]:
    yield ["rank", "name", "id", "kind", *COLUMNS]
    for row in page.standings:
        player = row.player
        kind = "ai" if row.level else "bot" if player.bot else "human"
        rank = None if row.unplaced else row.rank
        yield [rank, player.name, player.id, kind, *(getattr(row, name) for name in COLUMNS)]
