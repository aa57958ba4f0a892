"""`/protocol.json`, and what `/ws` says to those who ask for no WebSocket."""

import msgspec

from patternhall.protocol.schema import protocol_schema
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, text
from patternhall.server.adapters.net.http.static_files import StaticFile


def routes() -> list[Route]:
    async def not_an_upgrade(request: Request) -> Response:
        return text("this is a WebSocket: see /protocol.json", 400)

    schema = StaticFile(msgspec.json.encode(protocol_schema()), "application/json")
    return [
        Route(r"/protocol\.json", schema.serve, cross_origin=True),
        Route("/ws", not_an_upgrade),
    ]
