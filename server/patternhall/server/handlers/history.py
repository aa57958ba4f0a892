"""Games that are over: a player's history, replays and reviews."""

import re
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from twisted.internet.defer import Deferred

from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.jobs import Answer, Judge, Verdict
from patternhall.protocol.replies import HistoryPage, Judgement, PastGame, ReplayPage, Reviewed
from patternhall.protocol.values import MAX_INTEGER, Result
from patternhall.server.base.clock import iso_time, utc_day
from patternhall.server.base.ids import tidy
from patternhall.server.handlers.identity import Reply
from patternhall.server.jobs import no_worker
from patternhall.server.rooms.ai_seats import THINK_MS, read_action
from patternhall.server.rooms.archive import Finished, read_finished
from patternhall.server.rooms.permissions import check_has_aid
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import rooms
from patternhall.server.store.interface import Sql, Work

if TYPE_CHECKING:
    from patternhall.server.app import App
    from patternhall.server.sessions.session import Session

REVIEW_COST = 5
REVIEWS_KEPT = 256
REVIEWED_ACTION = "place"
_CURSOR = re.compile(r"([0-9]{1,15})-([0-9A-Z]+)")


class _Placement(NamedTuple):
    step: int
    task: Judge


async def history(session: "Session", request: ask.History, reply: Reply) -> None:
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


async def replay(session: "Session", request: ask.Replay, reply: Reply) -> None:
    read = _reader(session, request)

    def work(sql: Sql) -> ReplayPage:
        game = read(sql)
        steps = game.replay(request.seat, request.start, request.limit)
        return ReplayPage(steps, len(game.moves) + 1)

    reply(await session.query(work))


async def review(session: "Session", request: ask.Review, reply: Reply) -> None:
    app, code, read = session.app, tidy(request.room), _reader(session, request)
    placements = await session.query(lambda sql: _placements(read(sql)))
    if code not in app.reviews:
        app.admit_aid(session.player.id, REVIEW_COST)
        judgements = []
        for placement in placements:  # One by one, so that hints can get in between.
            if session.gone:
                return
            judgements.append(await _judge(app, placement))
        app.reviews[code] = Reviewed(judgements)
        if len(app.reviews) > REVIEWS_KEPT:
            del app.reviews[next(iter(app.reviews))]
    reply(app.reviews[code])


def _reader(session: "Session", request: ask.RoomRequest) -> Work[Finished]:
    code, today = tidy(request.room), utc_day(session.app.clock.wall_ms())
    session.check_code(code)
    return partial(read_finished, code=code, reader_id=session.player.id, today=today)


def _placements(game: Finished) -> list[_Placement]:
    head = game.loaded.state.head
    check_has_aid(head, "review")
    placements = []
    for (step, match, _), move in zip(game.steps(), game.moves, strict=False):
        if move["type"] == "act" and move["action"]["type"] == REVIEWED_ACTION:
            seat, played = move["seat"], dict(move["action"])
            view = match.view(seat, move["at_ms"])
            task = Judge(head.created.game, seat, view, match.prompt(seat), played)
            placements.append(_Placement(step, task))
    return placements


async def _judge(app: "App", placement: _Placement) -> Judgement:
    answer: Deferred[Answer | None] = Deferred()
    app.jobs.submit_aid(placement.task, THINK_MS, answer.callback)
    verdict = await answer
    if isinstance(verdict, Verdict):
        played, best = read_action(placement.task.played), read_action(verdict.best)
        if played and best:
            return Judgement(placement.step, placement.task.seat, played, best, verdict.points_lost)
    raise no_worker()
