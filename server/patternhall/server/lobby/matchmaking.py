"""Getting into a game: creating a room, the lobby and quick match."""

from dataclasses import dataclass

from patternhall.engine.catalogue import MODES
from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal, quoted
from patternhall.protocol.replies import Created, LobbyPage, Ok
from patternhall.server.base.clock import DAY_MS, utc_day
from patternhall.server.base.ids import hashed
from patternhall.server.context import Context
from patternhall.server.lobby.lobby import Filter, Lobby
from patternhall.server.lobby.matchmaker import Matchmaker, Search
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.create import check_game, spec_from
from patternhall.server.rooms.router import Router, store_room
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import aborts, busy, dailies, ratings, rooms
from patternhall.server.store.interface import Sql


@dataclass(frozen=True)
class Matchmaking:
    context: Context
    admission: Admission
    router: Router
    lobby: Lobby
    matchmaker: Matchmaker

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Create: self.create,
                ask.Lobby: self.follow_lobby,
                ask.LeaveLobby: self.leave_lobby,
                ask.Queue: self.queue,
                ask.Unqueue: self.unqueue,
            }
        )

    async def create(self, session: Session, request: ask.Create, reply: Reply) -> None:
        context, player = self.context, session.player
        spec = spec_from(request, player)
        session.pay_for_moves()
        key = None if request.key is None else hashed(f"{player.id} {request.key}")
        day = spec.mode.facts.daily and utc_day(context.clock.wall_ms())

        def earlier(sql: Sql) -> str | None:
            code = key and rooms.by_creation_key(sql, key)
            return code or (dailies.unfinished_attempt(sql, player.id, day) if day else None)

        def store(sql: Sql) -> str | None:
            if code := earlier(sql):
                return code
            rooms.check_quota(sql, context.settings, player.id, spec.has_ai)
            new_room.store(sql, key)
            return None

        # A repeated request is no new game, so no limit on those may refuse it.
        code = await context.store.read(earlier) if key or day else None
        if code is None:
            new_room = self.admission.deal(spec)
            code = await store_room(context.store, self.router, new_room, store)
            if code is None:
                reply(Created(new_room.code))
                return self.router.open(new_room, {player.id: session.player.name}, [session])
        # The room answers, so that an `ok` is always followed by an update.
        return self.router.submit(
            Call(session, ask.Watch(code, id=request.id), context.clock.now())
        )

    async def follow_lobby(self, session: Session, request: ask.Lobby, reply: Reply) -> None:
        if request.game is not None:
            check_game(request.game)
        if request.mode is not None and all(mode != request.mode for _, mode in MODES):
            raise Refusal("malformed", f"{quoted(request.mode)} is no mode of any game")
        wanted = Filter(request.game, request.mode, request.status, request.each)
        self.context.rates.queries.spend(session.player.id, self.lobby.cost(wanted))
        page = self.lobby.follow(session, wanted, request.page)
        reply(LobbyPage(page.rooms, page.total))

    async def leave_lobby(self, session: Session, request: ask.LeaveLobby, reply: Reply) -> None:
        self.lobby.pusher.forget(session)
        reply(Ok())

    async def queue(self, session: Session, request: ask.Queue, reply: Reply) -> None:
        context, player_id = self.context, session.player.id
        check_game(request.game)
        self.admission.admit_game(with_ai=False)
        since_ms = context.clock.wall_ms() - DAY_MS

        def search(sql: Sql) -> Search:
            rooms.check_quota(sql, context.settings, player_id, with_ai=False)
            own = {rating.game: rating.rating for rating in ratings.of_player(sql, player_id)}
            rating, aborted = (
                own.get(request.game, ratings.START),
                aborts.count(sql, player_id, since_ms),
            )
            return Search(
                request.game,
                request.mixed,
                request.ask,
                rating,
                aborted,
                busy.rooms_of(sql, player_id),
            )

        found = await session.query(search)
        reply(Ok())
        self.matchmaker.add(session, found)

    async def unqueue(self, session: Session, request: ask.Unqueue, reply: Reply) -> None:
        session.pay_for_moves()
        reply(Ok())
        self.matchmaker.remove(session, any_connection=True)
