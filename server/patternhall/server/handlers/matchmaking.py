"""Getting into a game: creating a room, the lobby and quick match."""

from typing import TYPE_CHECKING

from patternhall.engine.catalogue import MODES
from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal, quoted
from patternhall.protocol.replies import Created, LobbyPage, Ok
from patternhall.server.base.ids import hashed
from patternhall.server.handlers.identity import Reply
from patternhall.server.lobby.lobby import Filter
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.create import check_game, spec_from
from patternhall.server.store import ratings, rooms
from patternhall.server.store.interface import Sql

if TYPE_CHECKING:
    from patternhall.server.sessions.session import Session


async def create(session: "Session", request: ask.Create, reply: Reply) -> None:
    app, player = session.app, session.player
    spec = spec_from(request, player)
    key = None if request.key is None else hashed(f"{player.id} {request.key}")

    def earlier(sql: Sql) -> str | None:
        return key and rooms.by_creation_key(sql, key)

    def store(sql: Sql) -> str | None:
        if code := earlier(sql):
            return code
        rooms.check_quota(sql, app.settings, player.id, spec.has_ai)
        new_room.store(sql, key)
        return None

    # A repeated request is no new game, so no limit on those may refuse it.
    code = await app.store.read(earlier) if key else None
    if code is None:
        new_room = app.rooms.deal(spec)
        code = await app.rooms.store(new_room, store)
        if code is None:
            reply(Created(new_room.state.head.code))
            return app.rooms.open(new_room, {player.id: session.player.name}, [session])
    # The room answers, so that if it cannot be loaded there is no `ok` with no update to follow.
    return app.rooms.submit(Call(session, ask.Watch(code, id=request.id), app.clock.now()))


async def lobby(session: "Session", request: ask.Lobby, reply: Reply) -> None:
    if request.game is not None:
        check_game(request.game)
    if request.mode is not None and all(mode != request.mode for _, mode in MODES):
        raise Refusal("malformed", f"{quoted(request.mode)} is no mode of any game")
    session.app.rates.queries.spend(session.player.id)
    wanted = Filter(request.game, request.mode, request.status)
    page = session.app.lobby.follow(session, wanted, request.page)
    reply(LobbyPage(page.rooms, page.total))


async def leave_lobby(session: "Session", request: ask.LeaveLobby, reply: Reply) -> None:
    session.app.lobby.unfollow(session)
    reply(Ok())


async def queue(session: "Session", request: ask.Queue, reply: Reply) -> None:
    app, player_id = session.app, session.player.id
    check_game(request.game)
    app.rooms.admit(with_ai=False)
    app.rates.queries.spend(player_id)

    def rating(sql: Sql) -> int:
        rooms.check_quota(sql, app.settings, player_id, with_ai=False)
        own = {rating.game: rating.rating for rating in ratings.of_player(sql, player_id)}
        return own.get(request.game, ratings.START)

    app.matchmaker.add(session, request.game, await app.store.read(rating), request.mixed)
    reply(Ok())


async def unqueue(session: "Session", request: ask.Unqueue, reply: Reply) -> None:
    session.app.matchmaker.remove(session, any_connection=True)
    reply(Ok())
