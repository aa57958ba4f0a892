"""`/records/ROOM`: a finished game's record."""

import msgspec

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.base import ids
from patternhall.server.base.clock import utc_day
from patternhall.server.context import Context
from patternhall.server.history.archive import measure, read_finished
from patternhall.server.store import players
from patternhall.server.store.interface import Sql


def routes(context: Context) -> list[Route]:
    async def record(request: Request, typed: str) -> Response:
        code, token = ids.tidy(typed), request.bearer_token
        today = utc_day(context.clock.wall_ms())

        def reader(sql: Sql) -> str | None:
            return players.by_token(sql, ids.hashed(token))[0].id if token else None

        def work(sql: Sql) -> bytes:
            return msgspec.json.encode(read_finished(sql, code, reader(sql), today).record())

        size = await look_up(context, request, lambda sql: measure(sql, code, reader(sql), today))
        return Response(await look_up(context, request, work, size.whole_cost), "application/json")

    return [Route("/records/(.*)", record, cross_origin=True)]
