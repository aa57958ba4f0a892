"""The requests with which an organiser or a moderator puts things right."""

from collections.abc import Callable
from dataclasses import dataclass

from patternhall.protocol import tournaments as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import audit_log, moderators, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import changes, corrections, saved
from patternhall.server.tournaments.plan import edited
from patternhall.server.tournaments.requests import pay_for_change
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.saved import Saved
from patternhall.server.tournaments.seating import Seating

Correct = Callable[[Sql, Saved, Occupant, int], None]
"""Is given a tournament to change, who corrects it, and the time."""


@dataclass(frozen=True)
class Correcting:
    context: Context
    runner: Runner
    seating: Seating
    names: NamePolicy

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.EditTournament: self.edit,
                ask.SetResult: self.set_result,
                ask.ReplayPairing: self.replay,
            }
        )

    async def edit(self, session: Session, request: ask.EditTournament, reply: Reply) -> None:
        settings, names = self.context.settings, self.names
        title = None if request.title is None else names.title(request.title)
        about = None if request.description is None else names.description(request.description)

        def edit(sql: Sql, stored: Saved, by: Occupant, now_ms: int) -> None:
            row, tournament = stored.row, stored.tournament
            changes.check_not_over(tournament)
            plan = edited(tournament, request, settings, now_ms)
            if (tournament.plan.starts_ms or now_ms) - now_ms <= tournaments.SOON_MS:
                tournaments.check_may_wait(sql, settings, (plan.starts_ms or now_ms) - now_ms)
            heading = row._replace(
                title=title or row.title,
                description=row.description if about is None else about,
                listed=row.listed if request.listed is None else int(request.listed),
            )
            if (plan, heading) != (tournament.plan, row):
                corrections.edit(tournament, plan, by, now_ms)
                tournaments.set_heading(sql, heading)

        await self._correct(session, request, "edit_tournament", edit)
        reply(Ok())

    async def set_result(self, session: Session, request: ask.SetResult, reply: Reply) -> None:
        room = ids.tidy(request.room)

        def set_result(sql: Sql, stored: Saved, by: Occupant, now_ms: int) -> None:
            corrections.set_result(stored.tournament, room, request.winner, by, now_ms)

        await self._correct(session, request, "set_result", set_result)
        await self.seating.force_close(room)
        reply(Ok())

    async def replay(self, session: Session, request: ask.ReplayPairing, reply: Reply) -> None:
        room = ids.tidy(request.room)

        def replay(sql: Sql, stored: Saved, by: Occupant, now_ms: int) -> None:
            corrections.replay(stored.tournament, room, by, now_ms, _gone(sql, stored))

        await self._correct(session, request, "replay_pairing", replay)
        await self.seating.force_close(room)
        reply(Ok())

    async def _correct(
        self, session: Session, request: ask.TournamentRequest, operation: str, how: Correct
    ) -> None:
        """Store a correction. A moderator's also goes into the audit log. Raises Refusal."""
        context, code, by = self.context, ids.tidy(request.tournament), Occupant.of(session.player)
        await pay_for_change(context, session, code)

        def as_moderator(sql: Sql) -> bool:
            if saved.load(sql, code, whole=False).tournament.plan.organiser.id == by.id:
                return False
            if by.id not in moderators.names(sql):
                raise Refusal("forbidden", "only its organiser or a moderator can do that")
            return True

        moderating, now_ms = await session.query(as_moderator), context.clock.wall_ms()

        def work(sql: Sql) -> None:
            if moderating:
                audit_log.take_turn(sql)
                moderators.refuse_others(sql, by.id, session.token_hash)
            stored = saved.load(sql, code)
            tournament, was_over = stored.tournament, stored.tournament.status == "over"
            how(sql, stored, by, now_ms)
            if was_over and tournament.status != "over":
                self.runner.origins.check(session.address)
                tournaments.check_may_organise(
                    sql, context.settings, tournament.plan.organiser.id, 0
                )
            if stored.changed:
                saved.save(sql, stored, now_ms)
                if moderating:
                    audit_log.add(sql, by.id, audit_log.Entry(operation, code), now_ms)

        await self.runner.write(code, work)


def _gone(sql: Sql, stored: Saved) -> set[str]:
    """The entrants who are deleted or banned. After the end, no step takes them out."""
    people = {each.who.id for each in stored.tournament.entrants.values() if not each.who.level}
    return people - tournaments.names_in_good_standing(sql, people).keys() if people else set()
