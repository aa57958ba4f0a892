"""Getting into a game: creating a room, the lobby and quick match."""

from typing import TYPE_CHECKING

from patternhall.engine.catalogue import MODES
from patternhall.protocol import requests as ask
from patternhall.protocol.codec import Refusal, quoted
from patternhall.protocol.replies import Created, LobbyPage, Ok
from patternhall.server.codes import hashed
from patternhall.server.handlers.identity import Reply
from patternhall.server.lobby import Filter
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.founding import check_game, order_from
from patternhall.server.store import ratings, rooms
from patternhall.server.store.interface import Sql

if TYPE_CHECKING:
    from patternhall.server.session import Session


async def create(session: "Session", request: ask.Create, reply: Reply) -> None:
    hall, player = session.hall, session.player
    order = order_from(request, player)
    key = None if request.key is None else hashed(f"{player.id} {request.key}")

    def earlier(sql: Sql) -> str | None:
        return key and rooms.by_creation_key(sql, key)

    def store(sql: Sql) -> str | None:
        if code := earlier(sql):
            return code
        rooms.check_quota(sql, hall.settings, player.id, order.has_ai)
        founding.store(sql, key)
        return None

    # A repeated request is no new game, so no limit on those may refuse it.
    code = await hall.store.read(earlier) if key else None
    if code is None:
        founding = hall.rooms.deal(order)
        code = await hall.rooms.store(founding, store)
        if code is None:
            reply(Created(founding.table.head.code))
            return hall.rooms.open(founding, {player.id: session.player.name}, [session])
    # The room answers, so that if it cannot be loaded there is no `ok` with no update to follow.
    return hall.rooms.submit(Call(session, ask.Watch(code, id=request.id), hall.clock.now()))


async def lobby(session: "Session", request: ask.Lobby, reply: Reply) -> None:
    if request.game is not None:
        check_game(request.game)
    if request.mode is not None and all(mode != request.mode for _, mode in MODES):
        raise Refusal("malformed", f"{quoted(request.mode)} is no mode of any game")
    session.hall.rates.queries.spend(session.player.id)
    wanted = Filter(request.game, request.mode, request.status)
    page = session.hall.lobby.follow(session, wanted, request.page)
    reply(LobbyPage(page.rooms, page.total))


async def leave_lobby(session: "Session", request: ask.LeaveLobby, reply: Reply) -> None:
    session.hall.lobby.unfollow(session)
    reply(Ok())


async def queue(session: "Session", request: ask.Queue, reply: Reply) -> None:
    hall, player_id = session.hall, session.player.id
    check_game(request.game)
    hall.rooms.admit(with_ai=False)
    hall.rates.queries.spend(player_id)

    def rating(sql: Sql) -> int:
        rooms.check_quota(sql, hall.settings, player_id, with_ai=False)
        own = {rating.game: rating.rating for rating in ratings.of_player(sql, player_id)}
        return own.get(request.game, ratings.START)

    hall.matchmaker.add(session, request.game, await hall.store.read(rating), request.mixed)
    reply(Ok())


async def unqueue(session: "Session", request: ask.Unqueue, reply: Reply) -> None:
    session.hall.matchmaker.remove(session, any_connection=True)
    reply(Ok())
