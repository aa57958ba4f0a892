"""The requests that organise tournaments, and enter them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from patternhall.protocol import tournaments as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import admissions, blocks, ratings, tournaments
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import changes, entries, saved, series
from patternhall.server.tournaments.plan import plan_from
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.state import Applicant, Entrant, Tournament

CHANGE_COST = 5
"""In queries: a change rewrites the tournament, and every node and follower hears of it."""
BYTES_PER_QUERY = 10_000
"""And it holds up the commit of every move, for as long as its state takes to read and write."""


@dataclass(frozen=True)
class TournamentRequests:
    context: Context
    runner: Runner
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
                ask.Approve: self.approve,
            }
        )

    async def create(self, session: Session, request: ask.CreateTournament, reply: Reply) -> None:
        context, player, now_ms = self.context, session.player, self.context.clock.wall_ms()
        title, about = self.names.title(request.title), self.names.description(request.description)
        plan = plan_from(request, Occupant.of(player), context.settings, now_ms)
        tournament, after = Tournament(plan, now_ms), request.after and ids.tidy(request.after)
        key = None if request.key is None else ids.hashed(f"{player.id} {request.key}")
        wait_ms = (tournament.plan.starts_ms or now_ms) - now_ms
        new_code = ids.new_code(context.rng)

        def earlier(sql: Sql) -> str | None:
            if key and (code := tournaments.by_creation_key(sql, key)):
                return code
            tournaments.check_may_organise(sql, context.settings, player.id, wait_ms)
            if after is not None:
                series.continued(sql, after, player.id)
            return None

        def store(sql: Sql) -> str:
            if code := earlier(sql):
                return code
            first = series.continued(sql, after, player.id) if after else new_code
            row = tournaments.Row(new_code, title, int(request.listed), 1, b"", about, first)
            saved.create(sql, row, key, tournament)
            return new_code

        # Neither a repeated request nor a refused one uses up the address's allowance.
        code = await session.query(earlier, code=after)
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

        mark = self.runner.origins.mark(code, session.address)

        def enter(sql: Sql, tournament: Tournament) -> None:
            if request.level is not None:
                changes.check_organiser(tournament, player.id)
                ai = entries.ai_entrant(tournament, request.level)
                return entries.enter(tournament, Entrant(ai, ratings.START))
            if blocks.between(sql, tournament.plan.organiser.id, player.id):
                raise Refusal("forbidden", "you cannot enter this organiser's tournaments")
            own = {rating.game: rating.rating for rating in ratings.of_player(sql, player.id)}
            newcomer = Entrant(Occupant.of(player), own.get(tournament.plan.game, ratings.START))
            trusted = player.id == tournament.plan.organiser.id or admissions.has(
                sql, code, player.id
            )
            newcomer.address_mark = None if trusted else mark
            if not trusted and entries.needs_approval(tournament, newcomer):
                new = admissions.is_new(sql, code, player.id)
                entries.apply(tournament, Applicant(newcomer, new))
            else:
                entries.enter(tournament, newcomer)
            return tournaments.check_may_enter(sql, settings, player.id, code)

        await self._change(session, request, reply, enter)

    async def withdraw(self, session: Session, request: ask.Withdraw, reply: Reply) -> None:
        player_id = session.player.id
        await self._change(
            session, request, reply, lambda _, it: entries.leave(it, player_id, "withdrawn")
        )

    async def start(self, session: Session, request: ask.StartTournament, reply: Reply) -> None:
        now_ms = self.context.clock.wall_ms()
        await self._organise(session, request, reply, lambda _, it: changes.start(it, now_ms))

    async def pause(self, session: Session, request: ask.PauseTournament, reply: Reply) -> None:
        now_ms, paused = self.context.clock.wall_ms(), request.paused
        await self._organise(
            session, request, reply, lambda _, it: changes.pause(it, paused, now_ms)
        )

    async def remove(self, session: Session, request: ask.RemoveEntrant, reply: Reply) -> None:
        def remove(sql: Sql, tournament: Tournament) -> None:
            removed = entries.remove(tournament, request.player, request.same_address)
            admissions.remove(sql, ids.tidy(request.tournament), removed)

        await self._organise(session, request, reply, remove)

    async def approve(self, session: Session, request: ask.Approve, reply: Reply) -> None:
        def approve(sql: Sql, tournament: Tournament) -> None:
            entries.approve(tournament, request.player)
            admissions.add(sql, ids.tidy(request.tournament), request.player)

        await self._organise(session, request, reply, approve)

    async def end(self, session: Session, request: ask.EndTournament, reply: Reply) -> None:
        player_id, code = session.player.id, ids.tidy(request.tournament)

        def own(sql: Sql) -> Tournament:
            tournament = saved.load(sql, code, whole=False).tournament
            changes.check_organiser(tournament, player_id)
            return tournament

        await self.runner.end(code, await session.query(own, CHANGE_COST, code))
        reply(Ok())

    async def _organise(
        self,
        session: Session,
        request: ask.TournamentRequest,
        reply: Reply,
        how: Callable[[Sql, Tournament], None],
    ) -> None:
        player_id = session.player.id

        def as_organiser(sql: Sql, tournament: Tournament) -> None:
            changes.check_organiser(tournament, player_id)
            how(sql, tournament)

        await self._change(session, request, reply, as_organiser)

    async def _change(
        self,
        session: Session,
        request: ask.TournamentRequest,
        reply: Reply,
        how: Callable[[Sql, Tournament], None],
    ) -> None:
        code = ids.tidy(request.tournament)
        await pay_for_change(self.context, session, code)
        await self.runner.change(code, how)
        reply(Ok())


async def pay_for_change(context: Context, session: Session, code: str) -> None:
    """Raises Refusal if there is no such tournament, or the player cannot afford to change it."""
    size = await session.query(partial(saved.size, code=code), CHANGE_COST, code)
    context.rates.queries.spend(session.player.id, size // BYTES_PER_QUERY)
