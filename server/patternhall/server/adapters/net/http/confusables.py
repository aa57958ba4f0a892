"""`/confusables.json`: the table with which a page tells look-alike names apart."""

import msgspec

from patternhall.server.adapters.net.http.exchange import Route
from patternhall.server.adapters.net.http.static_files import StaticFile
from patternhall.server.players.confusables import prototypes


def routes() -> list[Route]:
    table = StaticFile(msgspec.json.encode(prototypes()), "application/json")
    return [Route(r"/confusables\.json", table.serve, cross_origin=True)]
