"""The `online` page, and the connections that follow it.

Nothing that happens on the server is pushed by itself. Every so often the page is built and encoded
once, and sent to those who have another, so its cost does not grow with the changes.
"""

from functools import partial

import msgspec

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.codec import encode
from patternhall.protocol.presence import OnlineChanged, PublicGame
from patternhall.protocol.values import Result
from patternhall.server.base.clock import iso_time
from patternhall.server.context import Context
from patternhall.server.lobby.places import Places
from patternhall.server.lobby.roster import Roster
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.sessions.pusher import Pace, Pusher
from patternhall.server.sessions.session import Session
from patternhall.server.sessions.shared_read import SharedRead
from patternhall.server.store import bans, public, rooms
from patternhall.server.store.interface import Sql

PAGE_SIZE = 50
RESULTS = 8
RESULTS_SEARCHED = 40
PUSH_SECONDS = 1.0
FIRST_PAGE = 0
"""The only one that is pushed."""


class OnlinePages:
    def __init__(self, context: Context, roster: Roster, places: Places) -> None:
        self._context, self._roster, self._places = context, roster, places
        self._results = SharedRead(context, self._check_roster_and_read_results)
        self.pusher: Pusher[int, OnlineChanged] = Pusher(
            context, self.page, encode, pace=Pace(PUSH_SECONDS), polled=True
        )

    async def page(self, number: int, asker: Session | None = None) -> OnlineChanged:
        """Build a page, at the cost of `asker`. Raises Refusal."""
        roster, places, results = self._roster, self._places, await self._results.get(asker)
        players, start = roster.challengeable(), number * PAGE_SIZE
        return OnlineChanged(
            total=len(roster),
            bots=roster.bots,
            players=players[start : start + PAGE_SIZE],
            challengeable=len(players),
            queued={game: places.everyone[game] for game in GAMES},
            queued_bots={game: places.bots[game] for game in GAMES},
            mixed_bots={game: places.mixed_bots[game] for game in GAMES},
            results=results,
        )

    async def _check_roster_and_read_results(self) -> list[PublicGame]:
        unchecked = self._roster.unchecked()
        allowing, results = await self._context.store.read(partial(_read, list(unchecked)))
        self._roster.checked(unchecked, allowing)
        return results


def public_games(sql: Sql, results: list[public.PublicResult]) -> list[PublicGame]:
    names = rooms.names_in(sql, [result.summary for result in results])
    return [
        PublicGame(
            room=room,
            game=summary.game,
            mode=summary.mode,
            seats=seat_cards(summary.seats, names),
            result=msgspec.convert(summary.result, Result),
            finished_at=iso_time(finished_ms),
        )
        for room, finished_ms, summary in results
    ]


def _read(player_ids: list[str], sql: Sql) -> tuple[set[str], list[PublicGame]]:
    return public.challengeable(sql, player_ids), public_games(sql, _recent_results(sql))


def _recent_results(sql: Sql) -> list[public.PublicResult]:
    """The latest results to show.

    Each has a player whom no newer one has, so nobody fills the list, and none who is banned.
    """
    shown, seen = [], set[str]()
    for result in public.results(sql, RESULTS_SEARCHED):
        players = {seat.id for seat in result.summary.seats if seat and seat.kind != "ai"}
        if not players <= seen and not bans.among(sql, players):
            shown.append(result)
            seen |= players
        if len(shown) == RESULTS:
            break
    return shown
