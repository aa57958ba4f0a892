"""`/account/data/PAGE`: all that is stored about the player whose token comes with the request."""

import msgspec

from patternhall.server.adapters.net.http.exchange import Request, Response, Route
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.store import personal_data, players
from patternhall.server.store.interface import Sql

PAGE_COST = 10


def routes(context: Context) -> list[Route]:
    async def download(request: Request, page: str | None) -> Response:
        secret, number = ids.hashed(request.bearer_token), int(page or 0)

        def work(sql: Sql) -> bytes:
            player, _ = players.by_token(sql, secret)
            return msgspec.json.encode(personal_data.page(sql, player.id, number))

        body = await context.lookups.read(request.address, work, PAGE_COST)
        return Response(body, "application/json")

    return [Route("/account/data(?:/([0-9]{1,5}))?", download)]
