"""Requests that the server makes of a room itself, by the same path as a connection's."""

from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.protocol.requests import Resign, RoomRequest
from patternhall.protocol.values import Player
from patternhall.server.rooms.calls import Call
from patternhall.server.store import rooms

if TYPE_CHECKING:
    from patternhall.server.app import App


class Errand:
    """A `Viewer` that follows nothing and waits for one answer."""

    grace = 0.0
    gone = True

    def __init__(self, player: Player) -> None:
        self.player = player
        self.answer: Deferred[None] = Deferred()

    def send(self, message: bytes, /) -> None:
        self.answer.callback(None)

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self.answer.errback(refusal)

    def follow(self, code: str, live: bool) -> None:
        pass

    def unfollow(self, code: str) -> None:
        pass


def run_errand(app: "App", player: Player, request: RoomRequest) -> Deferred[None]:
    """The request must have an id. Fails with the room's Refusal."""
    errand = Errand(player)
    app.rooms.submit(Call(errand, request, app.clock.now()))
    return errand.answer


async def resign_everywhere(app: "App", player: Player) -> None:
    for code in await app.store.read(lambda sql: rooms.unfinished(sql, player.id)):
        try:
            await run_errand(app, player, Resign(code, id=0))
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                raise
