"""A game's leaderboard: its pages, its length, and where one player stands.

The head of a list is counted exactly. The rest is counted by rating, and that tally serves every
request for a while.
"""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from patternhall.protocol.replies import LeaderboardPage, Standing
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql

COUNTED_EXACTLY = 500

_LISTED = "game = ? AND bot = ? AND listed = 1 AND player NOT IN (SELECT subject FROM bans)"
_ORDER = "ORDER BY provisional, rating DESC, player DESC"
_NO_BOUND = 2**62


class Score(NamedTuple):
    """What a row is ranked by. A better one sorts first."""

    provisional: int
    minus_rating: int


class Tally(NamedTuple):
    scores: list[Score]
    before: list[int]
    """How many are ahead of each of `scores`, and last how many there are in all."""


_LAST = Score(2, 0)


class Leaderboard:
    """Reads one list for one request. It adds its tally to `tallies`, by `bots`, if it needs it."""

    def __init__(self, sql: Sql, game: str, bots: bool, tallies: dict[bool, Tally]) -> None:
        self._sql, self._bots, self._tallies = sql, bots, tallies
        self._list = game, int(bots)

    def page(self, start: int, limit: int, asker: Player) -> LeaderboardPage:
        rows = self._sql.execute(
            "SELECT id, name, rating, games, provisional FROM (SELECT player, rating, games, "
            f"provisional FROM ratings WHERE {_LISTED} {_ORDER} LIMIT ? OFFSET ?) AS page "
            f"JOIN players ON id = player {_ORDER}",
            (*self._list, limit, start),
        ).fetchall()
        standings, ranks = [], dict[Score, int]()
        for place, (player_id, name, rating, games, new) in enumerate(rows, start + 1):
            score = Score(new, -rating)
            # The first rows may be tied with some of the page before.
            rank = ranks.setdefault(score, place if ranks else self._count_ahead(score) + 1)
            player = Player(player_id, name, self._bots)
            standings.append(Standing(rank, player, rating, games, bool(new)))
        own = next((row for row in standings if row.player.id == asker.id), None)
        total = max(self._ahead(_LAST), start + len(rows) if rows else 0)
        return LeaderboardPage(standings, total, own or self._standing(asker))

    def _standing(self, player: Player) -> Standing | None:
        query = f"SELECT rating, games, provisional FROM ratings WHERE {_LISTED} AND player = ?"
        row = self._sql.execute(query, (*self._list, player.id)).fetchone()
        if row is None:
            return None
        rating, games, new = row
        return Standing(self._ahead(Score(new, -rating)) + 1, player, rating, games, bool(new))

    def _ahead(self, score: Score) -> int:
        exact = self._count_ahead(score, COUNTED_EXACTLY)
        if exact < COUNTED_EXACTLY:
            return exact
        tally = self._tally()
        return max(exact, tally.before[bisect_left(tally.scores, score)])

    def _count_ahead(self, score: Score, most: int = _NO_BOUND) -> int:
        select = f"SELECT 1 FROM ratings WHERE {_LISTED} AND provisional"
        new, rating = score.provisional, -score.minus_rating
        rows = self._sql.execute(
            f"SELECT count(*) FROM ({select} < ? UNION ALL {select} = ? AND rating > ? LIMIT ?) "
            "AS counted",
            (*self._list, new, *self._list, new, rating, most),
        )
        return int(rows.fetchone()[0])

    def _tally(self) -> Tally:
        if self._bots not in self._tallies:
            rows = self._sql.execute(
                f"SELECT provisional, rating, count(*) FROM ratings WHERE {_LISTED} "
                "GROUP BY provisional, rating ORDER BY provisional, rating DESC",
                self._list,
            ).fetchall()
            scores = [Score(new, -rating) for new, rating, _ in rows]
            self._tallies[self._bots] = Tally(scores, [0, *accumulate(row[2] for row in rows)])
        return self._tallies[self._bots]
