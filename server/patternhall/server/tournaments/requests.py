"""Organising tournaments, entering them, and looking at them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from patternhall.protocol import tournaments as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.protocol.values import MAX_INTEGER
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import blocks, ratings, tournaments
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import changes, pages, saved
from patternhall.server.tournaments.followers import LIST, Followers
from patternhall.server.tournaments.plan import plan_from
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.state import Tournament

CHANGE_COST = 5
"""In queries: a change rewrites the tournament, and every node and follower hears of it."""
BYTES_PER_QUERY = 10_000
"""And it holds up the commit of every move, for as long as its state takes to read and write."""


@dataclass(frozen=True)
class TournamentRequests:
    context: Context
    runner: Runner
    followers: Followers
    names: NamePolicy

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.CreateTournament: self.create,
                ask.Enter: self.enter,
                ask.Withdraw: self.withdraw,
                ask.StartTournament: self.start,
                ask.PauseTournament: self.pause,
                ask.RemoveEntrant: self.remove,
                ask.EndTournament: self.end,
                ask.Tournament: self.page,
                ask.Tournaments: self.listed,
                ask.UnfollowTournaments: self.unfollow,
                ask.TournamentHistory: self.history,
            }
        )

    async def create(self, session: Session, request: ask.CreateTournament, reply: Reply) -> None:
        context, player, now_ms = self.context, session.player, self.context.clock.wall_ms()
        title = self.names.title(request.title)
        tournament = Tournament(plan_from(request, player, context.settings, now_ms), now_ms)
        key = None if request.key is None else ids.hashed(f"{player.id} {request.key}")
        wait_ms = (tournament.plan.starts_ms or now_ms) - now_ms
        new_code = ids.new_code(context.rng)

        def earlier(sql: Sql) -> str | None:
            if key and (code := tournaments.by_creation_key(sql, key)):
                return code
            tournaments.check_may_organise(sql, context.settings, player.id, wait_ms)
            return None

        def store(sql: Sql) -> str:
            if code := earlier(sql):
                return code
            saved.create(sql, new_code, title, request.listed, key, tournament)
            return new_code

        # Neither a repeated request nor a refused one uses up the address's allowance.
        code = await session.query(earlier)
        if code is None:
            self.runner.origins.check(session.address)
            context.rates.new_tournaments.spend(session.address)
            self.runner.origins.note(new_code, player.id)  # A step forgets it if it is not stored.
            try:
                code = await write(context.store, store)
            finally:
                self.runner.hurry(new_code)
        reply(ask.TournamentCreated(code))

    async def enter(self, session: Session, request: ask.Enter, reply: Reply) -> None:
        settings, player, code = self.context.settings, session.player, ids.tidy(request.tournament)

        def enter(sql: Sql, tournament: Tournament) -> None:
            if request.level is not None:
                changes.check_organiser(tournament, player.id)
                ai = changes.ai_entrant(tournament, request.level)
                return changes.enter(tournament, ai, ratings.START)
            if blocks.between(sql, tournament.plan.organiser.id, player.id):
                raise Refusal("forbidden", "you cannot enter this organiser's tournaments")
            own = {rating.game: rating.rating for rating in ratings.of_player(sql, player.id)}
            rating = own.get(tournament.plan.game, ratings.START)
            changes.enter(tournament, Occupant.of(player), rating)
            return tournaments.check_may_enter(sql, settings, player.id, code)

        await self._change(session, request, reply, enter)

    async def withdraw(self, session: Session, request: ask.Withdraw, reply: Reply) -> None:
        player_id = session.player.id
        await self._change(
            session, request, reply, lambda _, it: changes.leave(it, player_id, "withdrawn")
        )

    async def start(self, session: Session, request: ask.StartTournament, reply: Reply) -> None:
        now_ms = self.context.clock.wall_ms()
        await self._organise(session, request, reply, lambda it: changes.start(it, now_ms))

    async def pause(self, session: Session, request: ask.PauseTournament, reply: Reply) -> None:
        now_ms, paused = self.context.clock.wall_ms(), request.paused
        await self._organise(session, request, reply, lambda it: changes.pause(it, paused, now_ms))

    async def remove(self, session: Session, request: ask.RemoveEntrant, reply: Reply) -> None:
        await self._organise(session, request, reply, lambda it: changes.remove(it, request.player))

    async def end(self, session: Session, request: ask.EndTournament, reply: Reply) -> None:
        player_id, code = session.player.id, ids.tidy(request.tournament)

        def own(sql: Sql) -> Tournament:
            tournament = saved.load(sql, code).tournament
            changes.check_organiser(tournament, player_id)
            return tournament

        await self.runner.end(code, await session.query(own, CHANGE_COST, code))
        reply(Ok())

    async def page(self, session: Session, request: ask.Tournament, reply: Reply) -> None:
        code = ids.tidy(request.tournament)
        page = await self.followers.page(code, partial(session.query, code=code))
        reply(page.asked_for(request.round, self.context.clock.wall_ms()))
        if request.follow:
            self.followers.pusher.follow(session, code, page)

    async def listed(self, session: Session, request: ask.Tournaments, reply: Reply) -> None:
        listings = await self.followers.listings.get(session)
        reply(ask.TournamentList(listings))
        if request.follow:
            self.followers.pusher.follow(session, LIST, listings)

    async def unfollow(
        self, session: Session, request: ask.UnfollowTournaments, reply: Reply
    ) -> None:
        self.followers.pusher.unfollow(session, ids.tidy(request.tournament or LIST))
        reply(Ok())

    async def history(self, session: Session, request: ask.TournamentHistory, reply: Reply) -> None:
        player_id, before = session.player.id, _read_cursor(request.before)

        def work(sql: Sql) -> ask.TournamentHistoryPage:
            found = tournaments.of_player(sql, player_id, before, request.limit + 1)
            own = found[: request.limit]
            entries = [
                ask.OwnTournament(about, bool(each.entered), each.place)
                for each, about in zip(own, pages.listings(sql, [o.row for o in own]), strict=True)
            ]
            cursor = f"{own[-1].created_ms}-{own[-1].row.code}" if found != own else None
            return ask.TournamentHistoryPage(entries, cursor)

        reply(await session.query(work))

    async def _organise(
        self,
        session: Session,
        request: ask.TournamentRequest,
        reply: Reply,
        how: Callable[[Tournament], None],
    ) -> None:
        player_id = session.player.id

        def as_organiser(sql: Sql, tournament: Tournament) -> None:
            changes.check_organiser(tournament, player_id)
            how(tournament)

        await self._change(session, request, reply, as_organiser)

    async def _change(
        self,
        session: Session,
        request: ask.TournamentRequest,
        reply: Reply,
        how: Callable[[Sql, Tournament], None],
    ) -> None:
        code = ids.tidy(request.tournament)
        size = await session.query(partial(saved.size, code=code), CHANGE_COST, code)
        self.context.rates.queries.spend(session.player.id, size // BYTES_PER_QUERY)
        await self.runner.change(code, how)
        reply(Ok())


def _read_cursor(text: str | None) -> tuple[int, str]:
    if text is None:
        return MAX_INTEGER, ""
    created_ms, _, code = text.partition("-")
    if not (created_ms.isdecimal() and len(created_ms) < 16 and ids.is_room_code(code)):
        raise Refusal("malformed", "`before` must be the `next` of an earlier page")
    return int(created_ms), code
