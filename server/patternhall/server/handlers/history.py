"""Games that are over: a player's history, replays and reviews."""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import msgspec
from twisted.internet.defer import Deferred

from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.jobs import Answer, Judge, Verdict
from patternhall.protocol.replies import HistoryPage, Judgement, PastGame, ReplayPage, Reviewed
from patternhall.protocol.values import MAX_INTEGER, Result
from patternhall.server.base.clock import iso_time, utc_day
from patternhall.server.base.ids import tidy
from patternhall.server.context import Context
from patternhall.server.handlers.dispatch import Dispatch
from patternhall.server.jobs import JobQueue, no_worker
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.ai_seats import THINK_MS, read_action
from patternhall.server.rooms.archive import Finished, read_finished
from patternhall.server.rooms.permissions import check_has_aid
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import rooms
from patternhall.server.store.interface import Sql, Work

REVIEW_COST = 5
REVIEWS_KEPT = 256
_CURSOR = re.compile(r"([0-9]{1,15})-([0-9A-Z]+)")


class _Decision(NamedTuple):
    step: int
    task: Judge


@dataclass(frozen=True)
class History:
    context: Context
    admission: Admission
    jobs: JobQueue
    _reviews: dict[str, Reviewed] = field(default_factory=dict)

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.History: self.history,
                ask.Replay: self.replay,
            }
        )
        dispatch.add({ask.Review: self.review}, ordered=False)

    async def history(self, session: Session, request: ask.History, reply: Reply) -> None:
        player_id, before = session.player.id, (MAX_INTEGER, "")
        if request.before is not None:
            cursor = _CURSOR.fullmatch(request.before)
            if cursor is None:
                raise Refusal("malformed", "`before` must be the `next` of an earlier page")
            before = int(cursor[1]), cursor[2]

        def work(sql: Sql) -> HistoryPage:
            found = rooms.history(sql, player_id, before, request.limit + 1)
            page = found[: request.limit]
            names = rooms.names_in(sql, [game.summary for game in page])
            games = [
                PastGame(
                    room=room,
                    game=summary.game,
                    mode=summary.mode,
                    options=summary.options,
                    seats=seat_cards(summary.seats, names),
                    seat=seat,
                    result=msgspec.convert(summary.result, Result),
                    finished_at=iso_time(finished_ms),
                    assisted=summary.assisted,
                    rating_change=rating_change,
                )
                for room, seat, finished_ms, rating_change, summary in page
            ]
            more = len(found) > len(page)
            return HistoryPage(games, f"{page[-1].finished_ms}-{page[-1].room}" if more else None)

        reply(await session.query(work))

    async def replay(self, session: Session, request: ask.Replay, reply: Reply) -> None:
        read = self._reader(session, request)

        def work(sql: Sql) -> ReplayPage:
            game = read(sql)
            steps = game.replay(request.seat, request.start, request.limit)
            return ReplayPage(steps, len(game.moves) + 1)

        reply(await session.query(work))

    async def review(self, session: Session, request: ask.Review, reply: Reply) -> None:
        code, read = tidy(request.room), self._reader(session, request)
        decisions = await session.query(lambda sql: _decisions(read(sql)))
        if code not in self._reviews:
            self.admission.admit_aid(session.player.id, REVIEW_COST)
            judgements = []
            for decision in decisions:  # One by one, so that hints can get in between.
                if session.gone:
                    return
                judgements.append(await self._judge(decision))
            self._reviews[code] = Reviewed(judgements)
            if len(self._reviews) > REVIEWS_KEPT:
                del self._reviews[next(iter(self._reviews))]
        reply(self._reviews[code])

    def _reader(self, session: Session, request: ask.RoomRequest) -> Work[Finished]:
        code, today = tidy(request.room), utc_day(self.context.clock.wall_ms())
        session.check_code(code)
        return partial(read_finished, code=code, reader_id=session.player.id, today=today)

    async def _judge(self, decision: _Decision) -> Judgement:
        answer: Deferred[Answer | None] = Deferred()
        self.jobs.submit_aid(decision.task, THINK_MS, answer.callback)
        verdict = await answer
        if isinstance(verdict, Verdict):
            played, best = read_action(decision.task.played), read_action(verdict.best)
            if played and best:
                return Judgement(
                    decision.step, decision.task.seat, played, best, verdict.points_lost
                )
        raise no_worker()


def _decisions(game: Finished) -> list[_Decision]:
    head = game.loaded.state.head
    check_has_aid(head, "review")
    decisions = []
    for (step, match, _), move in zip(game.steps(), game.moves, strict=False):
        if move["type"] == "act" and move["action"]["type"] == head.mode.facts.reviewed:
            seat, played = move["seat"], dict(move["action"])
            view = match.view(seat, move["at_ms"])
            task = Judge(head.created.game, seat, view, match.prompt(seat), played)
            decisions.append(_Decision(step, task))
    return decisions
