"""Where players stand: their profile, the leaderboards and the Daily's ranking."""

from datetime import date

from cachetools import TTLCache

from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import DailyPage, LeaderboardPage, ProfilePage
from patternhall.protocol.values import Listing
from patternhall.server.base.clock import DAY_MS, utc_day
from patternhall.server.context import Context
from patternhall.server.rooms.create import check_game
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import dailies, leaderboards, ratings, rooms
from patternhall.server.store.daily_tally import Counts, Tally
from patternhall.server.store.interface import Sql

TALLY_SECONDS = 10
TALLIES_KEPT = 16
ROWS_PER_QUERY = 2000
"""Skipping this many rows of a ranking costs about one look-up."""


class Rankings:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._tallies: TTLCache[str, dict[bool, Tally]] = TTLCache(
            TALLIES_KEPT, TALLY_SECONDS, context.clock.now
        )
        """By day, shared by the requests of a few seconds. The store's threads add to the dicts."""
        self._rating_tallies: TTLCache[str, dict[bool, leaderboards.Tally]] = TTLCache(
            TALLIES_KEPT, TALLY_SECONDS, context.clock.now
        )
        """The same, by game."""

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Profile: self.profile,
                ask.Leaderboard: self.leaderboard,
                ask.Daily: self.daily,
            }
        )

    async def profile(self, session: Session, request: ask.Profile, reply: Reply) -> None:
        player, today = session.player, utc_day(self.context.clock.wall_ms())

        def work(sql: Sql) -> ProfilePage:
            unfinished = rooms.unfinished(sql, player.id)
            names = rooms.names_in(sql, unfinished.values())
            listings = [
                Listing(
                    code,
                    room.game,
                    room.mode,
                    room.options,
                    room.status,
                    seat_cards(room.seats, names),
                )
                for code, room in unfinished.items()
            ]
            streak = dailies.streak(sql, player.id, today)
            return ProfilePage(player, ratings.of_player(sql, player.id), streak, listings)

        reply(await session.query(work))

    async def leaderboard(self, session: Session, request: ask.Leaderboard, reply: Reply) -> None:
        check_game(request.game)
        player, tallies = session.player, self._rating_tallies.setdefault(request.game, {})

        def work(sql: Sql) -> LeaderboardPage:
            board = leaderboards.Leaderboard(sql, request.game, request.bots, tallies)
            return board.page(request.start, request.limit, player)

        reply(await session.query(work, 1 + request.start // ROWS_PER_QUERY))

    async def daily(self, session: Session, request: ask.Daily, reply: Reply) -> None:
        player, now_ms = session.player, self.context.clock.wall_ms()
        today = utc_day(now_ms)
        day = today if request.day is None else read_day(request.day)
        tallies = self._tallies.setdefault(day, {})

        def work(sql: Sql) -> DailyPage:
            counts = Counts(sql, day, tallies)
            return DailyPage(
                day=day,
                ranking=dailies.ranking(sql, day, request.bots, request.limit, request.start),
                total=counts.total(request.bots),
                attempt=counts.attempt(player),
                streak=dailies.streak(sql, player.id, today),
                next_ms=DAY_MS - now_ms % DAY_MS,
            )

        reply(await session.query(work, 1 + request.start // ROWS_PER_QUERY))


def read_day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise Refusal("malformed", "give a day as YYYY-MM-DD") from None
