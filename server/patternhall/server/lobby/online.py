"""The `online` page, and the connections that follow it.

Nothing that happens on the server is pushed by itself. Every so often the page is built and encoded
once, and sent to those who have another, so its cost does not grow with the changes.
"""

from contextlib import suppress
from functools import partial

import msgspec

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.presence import OnlineChanged, PublicGame
from patternhall.protocol.values import Result
from patternhall.server.base.clock import Alarm, iso_time
from patternhall.server.context import Context
from patternhall.server.lobby.places import Places
from patternhall.server.lobby.roster import Roster
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.sessions.session import Session
from patternhall.server.store import bans, public, rooms
from patternhall.server.store.interface import Sql

PAGE_SIZE = 50
RESULTS = 8
RESULTS_SEARCHED = 40
PUSH_SECONDS = 1.0
PUSHES_PER_SECOND = 400
"""With more followers than this allows, each hears less often."""


class OnlinePages:
    def __init__(self, context: Context, roster: Roster, places: Places) -> None:
        self._context, self._roster, self._places = context, roster, places
        self._following: dict[Session, OnlineChanged] = {}
        """What each was last told."""
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._push()))
        self._pushing = False

    async def page(self, number: int, asker: Session | None = None) -> OnlineChanged:
        """The read is charged to `asker`. Raises Refusal."""
        roster, places, unchecked = self._roster, self._places, self._roster.unchecked()
        read = asker.query if asker else self._context.store.read
        allowing, results = await read(partial(_read, list(unchecked)))
        roster.checked(unchecked, allowing)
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

    def follow(self, session: Session, told: OnlineChanged) -> None:
        if not session.gone:
            self._following[session] = told
            self._arm()

    def unfollow(self, session: Session) -> None:
        self._following.pop(session, None)
        if not self._following:
            self._alarm.cancel()

    def _arm(self) -> None:
        if self._following and not self._pushing and not self._context.lifecycle.stopping:
            wait = max(PUSH_SECONDS, len(self._following) / PUSHES_PER_SECOND)
            self._alarm.ring_by(self._context.clock.now() + wait)

    async def _push(self) -> None:
        self._pushing = True
        with suppress(Refusal):  # The next round tries again.
            page = await self.page(0)
            message = encode(page)
            for session, told in list(self._following.items()):
                if told != page and session in self._following:
                    self._following[session] = page
                    session.send(message)
        self._pushing = False
        self._arm()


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
    """Each has a player whom no newer one has, so nobody fills the list, and none who is banned."""
    shown, seen = [], set[str]()
    for result in public.results(sql, RESULTS_SEARCHED):
        players = {seat.id for seat in result.summary.seats if seat and seat.kind != "ai"}
        if not players <= seen and not bans.among(sql, players):
            shown.append(result)
            seen |= players
        if len(shown) == RESULTS:
            break
    return shown
