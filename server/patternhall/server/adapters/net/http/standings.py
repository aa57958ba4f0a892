"""`/tournaments/CODE.csv`: a tournament's standings. `/series/CODE.csv`: its series' table."""

from collections.abc import Iterator

from patternhall.protocol.tournaments import SeriesPage
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.base import ids
from patternhall.server.base.spreadsheet import Cell, csv_lines
from patternhall.server.context import Context
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments.pages import Page, read_page
from patternhall.server.tournaments.series import read_series

COLUMNS = "points", "buchholz", "sonneborn_berger", "game_difference", "time_ms", "played", "status"
CSV = "text/csv; charset=utf-8"
COST = 10
"""In look-ups."""


def routes(context: Context) -> list[Route]:
    async def standings(request: Request, typed: str) -> Response:
        def work(sql: Sql) -> bytes:
            return b"".join(csv_lines(_rows(read_page(sql, ids.tidy(typed)))))

        return Response(await look_up(context, request, work, COST), CSV)

    async def series_table(request: Request, typed: str) -> Response:
        def work(sql: Sql) -> bytes:
            return b"".join(csv_lines(_series_rows(read_series(sql, ids.tidy(typed)))))

        return Response(await look_up(context, request, work, COST), CSV)

    return [
        Route(r"/tournaments/(.*)\.csv", standings, cross_origin=True),
        Route(r"/series/(.*)\.csv", series_table, cross_origin=True),
    ]


def _series_rows(series: SeriesPage) -> Iterator[list[Cell]]:
    yield ["rank", "name", "id", "points", "events"]
    for row in series.standings:
        yield [row.rank, row.player.name, row.player.id, row.points, row.events]


def _rows(page: Page) -> Iterator[list[Cell]]:
    yield ["rank", "name", "id", "kind", *COLUMNS]
    for row in page.standings:
        player = row.player
        kind = "ai" if row.level else "bot" if player.bot else "human"
        yield [row.rank, player.name, player.id, kind, *(getattr(row, name) for name in COLUMNS)]
