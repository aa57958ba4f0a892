"""Games that are over: a player's history, replays and reviews."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from cachetools import LRUCache
from twisted.internet.defer import Deferred

from patternhall.engine.catalogue import MODES
from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.jobs import Answer, Judge, Verdict
from patternhall.protocol.replies import HistoryPage, Judgement, PastGame, Reviewed
from patternhall.protocol.values import MAX_INTEGER, Result
from patternhall.server.base.clock import iso_time, utc_day
from patternhall.server.base.ids import tidy
from patternhall.server.context import Context
from patternhall.server.history.archive import Finished, Size, measure, read_finished, read_page
from patternhall.server.jobs import JobQueue, no_worker
from patternhall.server.limits.payers import Payer
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.ai_seats import THINK_MS, read_action
from patternhall.server.rooms.permissions import check_has_aid
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import dailies, rooms
from patternhall.server.store.interface import Sql

GAMES_PER_QUERY = 50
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
    _reviews: LRUCache[str, Reviewed] = field(default_factory=lambda: LRUCache(REVIEWS_KEPT))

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
            attempts = {game.room for game in page if _is_daily(game.summary)}
            unranked = attempts - dailies.first_attempts(sql, player_id, attempts)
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
                    unranked=room in unranked,
                    unrated=summary.unrated,
                )
                for room, seat, finished_ms, rating_change, summary in page
            ]
            more = len(found) > len(page)
            return HistoryPage(games, f"{page[-1].finished_ms}-{page[-1].room}" if more else None)

        reply(await session.query(work, 1 + request.limit // GAMES_PER_QUERY))

    async def replay(self, session: Session, request: ask.Replay, reply: Reply) -> None:
        code, reader_id, today = tidy(request.room), session.player.id, self._today()
        seat, start, limit = request.seat, request.start, request.limit
        cost = (await self._measure(session, code)).page_cost(limit)
        reply(
            await session.query(
                lambda sql: read_page(sql, code, reader_id, today, seat, start, limit), cost
            )
        )

    async def review(self, session: Session, request: ask.Review, reply: Reply) -> None:
        code, reader_id, today = tidy(request.room), session.player.id, self._today()
        size = await self._measure(session, code)
        check_has_aid(size.head, "review")
        if code in self._reviews:
            return reply(self._reviews[code])
        payer = self.admission.admit_aid(reader_id, REVIEW_COST)
        decisions = await session.query(
            lambda sql: _decisions(read_finished(sql, code, reader_id, today)),
            size.page_cost(size.entries),
        )
        # One by one, so that hints can get in between.
        judgements = [await self._judge(session, payer, decision) for decision in decisions]
        self._reviews[code] = reviewed = Reviewed(judgements)
        return reply(reviewed)

    def _today(self) -> str:
        return utc_day(self.context.clock.wall_ms())

    def _measure(self, session: Session, code: str) -> Deferred[Size]:
        reader_id, today = session.player.id, self._today()
        return session.query(lambda sql: measure(sql, code, reader_id, today), code=code)

    async def _judge(self, session: Session, payer: Payer, decision: _Decision) -> Judgement:
        answer: Deferred[Answer | None] = Deferred()
        self.jobs.submit_aid(decision.task, THINK_MS, answer.callback, payer, lambda: session.gone)
        verdict = await answer
        if isinstance(verdict, Verdict):
            played, best = read_action(decision.task.played), read_action(verdict.best)
            if played and best:
                return Judgement(
                    decision.step, decision.task.seat, played, best, verdict.points_lost
                )
        raise no_worker()


def _is_daily(summary: rooms.Summary) -> bool:
    mode = MODES.get((summary.game, summary.mode))
    return mode is not None and mode.facts.daily


def _decisions(game: Finished) -> list[_Decision]:
    head = game.loaded.state.head
    decisions = []
    for (step, match, _), move in zip(game.steps(), game.moves, strict=False):
        if move["type"] == "act" and move["action"]["type"] == head.mode.facts.reviewed:
            seat, played = move["seat"], dict(move["action"])
            view = match.view(seat, move["at_ms"])
            task = Judge(head.created.game, seat, view, match.prompt(seat), played)
            decisions.append(_Decision(step, task))
    return decisions
