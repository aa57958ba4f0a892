"""Requests that the server makes of a room itself, by the same path as a connection's."""

from collections.abc import Callable

from twisted.internet.defer import Deferred

from patternhall.protocol.challenges import Decline
from patternhall.protocol.errors import Refusal
from patternhall.protocol.requests import Resign, RoomRequest
from patternhall.protocol.values import Player
from patternhall.server.context import Context
from patternhall.server.rooms.calls import Call, Expel
from patternhall.server.rooms.router import Router
from patternhall.server.store import offers, rooms
from patternhall.server.store.offers import Offer


class _Caller:
    """A `Viewer` that follows nothing and waits for one reply."""

    grace = 0.0
    gone = True

    def __init__(self, player: Player) -> None:
        self.player = player
        self.replied: Deferred[None] = Deferred()

    def send(self, message: bytes, /) -> None:
        self.replied.callback(None)

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self.replied.errback(refusal)

    def follow(self, code: str, live: bool) -> None:
        pass

    def unfollow(self, code: str) -> None:
        pass

    def time_arrivals(self) -> None:
        pass


def call_room(
    context: Context, router: Router, player: Player, request: RoomRequest
) -> Deferred[None]:
    """Make a request of a room, and wait for its reply.

    The request must have an id. Fails with the room's Refusal.
    """
    caller = _Caller(player)
    router.submit(Call(caller, request, context.clock.now()))
    return caller.replied


async def decline_offers(
    context: Context, router: Router, player: Player, unwanted: Callable[[Offer], bool]
) -> None:
    """Decline offers for a player. Raises Refusal if the store cannot be reached."""
    made = await context.store.read(lambda sql: offers.made_to(sql, player.id))
    for offer in filter(unwanted, made):
        try:
            await call_room(context, router, player, Decline(offer.room, id=0))
        except Refusal as refusal:  # It has begun.
            if refusal.error.code == "unavailable":
                raise


async def resign_everywhere(
    context: Context, router: Router, player: Player, banned: bool = False
) -> None:
    """Resign a player's rooms, and decline the offers to them.

    A ban ends only the rooms with a seat for another player.
    """
    how = Expel if banned else Resign
    unfinished = await context.store.read(lambda sql: rooms.unfinished(sql, player.id))
    for code, room in unfinished.items():
        alone = all(who and (who.level or who.id == player.id) for who in room.seats)
        if banned and alone:
            continue
        try:
            await call_room(context, router, player, how(code, id=0))
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                raise
    await decline_offers(context, router, player, lambda offer: True)
