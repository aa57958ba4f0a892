"""`/tournaments/CODE.qr`: the link to a tournament as a QR code, for the page to draw."""

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, json, look_up
from patternhall.server.adapters.net.http.tournament_links import link_to, read_listing
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.store.interface import Sql

COST = 10
"""In look-ups."""


def routes(context: Context) -> list[Route]:
    async def qr_code(request: Request, typed: str) -> Response:
        def work(sql: Sql) -> Response:
            about, _ = read_listing(sql, ids.tidy(typed))
            link = link_to(context.settings, request, about.tournament)
            return json({"link": link, "rows": _rows(link)})

        return await look_up(context, request, work, COST)

    return [Route(r"/tournaments/(.*)\.qr", qr_code)]


def _rows(link: str) -> list[str]:
    """Give the code's squares without its margin, with a 1 for each dark one."""
    import segno  # Slow to import, and seldom needed.

    return ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]
