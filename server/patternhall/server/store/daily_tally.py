"""How many are on a day's ranking, and where one of them stands, without counting a crowd.

A short ranking is counted exactly. A long one is counted by the second of each time, and that tally
serves every request for a while.
"""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from patternhall.protocol.replies import DailyAttempt
from patternhall.protocol.values import Player
from patternhall.server.store import dailies
from patternhall.server.store.interface import Sql

COUNTED_EXACTLY = 500


class Tally(NamedTuple):
    seconds: list[int]
    before: list[int]
    """How many were faster than each of `seconds`, and last how many there are in all."""


class Counts:
    """Counts the Daily's rankings for one request.

    It adds to `tallies`, by whether they are of bots, those that it lacks.
    """

    def __init__(self, sql: Sql, day: str, tallies: dict[bool, Tally]) -> None:
        self._sql, self._day, self._tallies = sql, day, tallies

    def total(self, bots: bool) -> int:
        exact = dailies.count(self._sql, self._day, bots, most=COUNTED_EXACTLY)
        return exact if exact < COUNTED_EXACTLY else max(exact, self._tally(bots).before[-1])

    def attempt(self, player: Player) -> DailyAttempt | None:
        attempt = dailies.attempt(self._sql, player, self._day, COUNTED_EXACTLY)
        if not (attempt and attempt.time_ms and attempt.rank and attempt.rank > COUNTED_EXACTLY):
            return attempt
        tally, second = self._tally(player.bot), attempt.time_ms // 1000
        faster = tally.before[bisect_left(tally.seconds, second)]
        faster += dailies.count(self._sql, self._day, player.bot, second * 1000, attempt.time_ms)
        return replace(attempt, rank=max(attempt.rank, min(faster + 1, tally.before[-1])))

    def _tally(self, bots: bool) -> Tally:
        if bots not in self._tallies:
            rows = dailies.count_by_second(self._sql, self._day, bots)
            before = [0, *accumulate(count for _, count in rows)]
            self._tallies[bots] = Tally([second for second, _ in rows], before)
        return self._tallies[bots]
