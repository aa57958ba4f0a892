"""Ratings: openskill's Plackett–Luce model, one per player and game.

The shown rating is 1000 + 40 * (mu - 3 * sigma): a cautious estimate, which rises as it grows more
certain. Where the model would lower it after a win or raise it after a loss, it stays, and catches
up in a later game.
"""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from patternhall.protocol.replies import Rating
from patternhall.server.base.clock import DAY_MS
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

START = 1000
POINTS_PER_MU = 40
GAMES_A_DAY = 3
"""The most that are rated between the same two players, in both games together (R5)."""
OPPONENTS = 5
DAYS = 3
"""A rating is provisional until it rests on this many of both."""
_MODEL = PlackettLuce()


class _Stored(NamedTuple):
    skill: PlackettLuceRating
    shown: int = START
    provisional: bool = True
    opponents: frozenset[str] = frozenset()
    days: int = 0
    last_day: int = 0


def of_player(sql: Sql, player_id: str) -> list[Rating]:
    rows = sql.execute(
        "SELECT game, rating, games, provisional FROM ratings WHERE player = ? ORDER BY game",
        (player_id,),
    )
    return [Rating(game, rating, games, bool(new)) for game, rating, games, new in rows.fetchall()]


def may_rate(sql: Sql, player_ids: Sequence[str], wall_ms: int) -> bool:
    """Whether these two have a rated game left on this day (UTC)."""
    lock(sql, *player_ids)
    (games,) = sql.execute(
        "SELECT count(*) FROM members AS own JOIN members AS theirs ON theirs.room = own.room "
        "WHERE own.player = ? AND theirs.player = ? "
        "AND own.finished_ms >= ? AND own.rating_change IS NOT NULL",
        (*player_ids, wall_ms - wall_ms % DAY_MS),
    ).fetchone()
    return bool(games < GAMES_A_DAY)


def rate(
    sql: Sql, game: str, player_ids: Sequence[str], winners: Sequence[int], wall_ms: int
) -> list[int]:
    """Apply one result, and give each seat's change."""
    lock(sql, *player_ids)
    before = [_read(sql, player_id, game) for player_id in player_ids]
    ranks = [float(seat not in winners) for seat in range(len(player_ids))]
    teams = _MODEL.rate([[old.skill] for old in before], ranks=ranks)
    changes = []
    for seat, (player_id, old, (skill,)) in enumerate(zip(player_ids, before, teams, strict=True)):
        shown = _shown(skill)
        if winners:  # The estimate also moves with its certainty, at times against the result.
            shown = max(shown, old.shown) if seat in winners else min(shown, old.shown)
        opponents, day = old.opponents, wall_ms // DAY_MS
        if len(opponents) < OPPONENTS:
            opponents = opponents.union(player_ids) - {player_id}
        days = min(DAYS, old.days + (day != old.last_day))
        provisional = old.provisional and (len(opponents) < OPPONENTS or days < DAYS)
        _write(sql, player_id, game, _Stored(skill, shown, provisional, opponents, days, day))
        changes.append(shown - old.shown)
    return changes


def set_listed(sql: Sql, player_id: str, game: str, listed: bool) -> bool:
    query = "UPDATE ratings SET listed = ? WHERE player = ? AND game = ?"
    return sql.execute(query, (int(listed), player_id, game)).rowcount > 0


def _read(sql: Sql, player_id: str, game: str) -> _Stored:
    row = sql.execute(
        "SELECT mu, sigma, rating, provisional, opponents, days, last_day FROM ratings "
        "WHERE player = ? AND game = ?",
        (player_id, game),
    ).fetchone()
    if row is None:
        return _Stored(_MODEL.rating())
    mu, sigma, shown, provisional, opponents, days, last_day = row
    met = frozenset(filter(None, opponents.split(",")))
    return _Stored(_MODEL.rating(mu, sigma), shown, bool(provisional), met, days, last_day)


def _write(sql: Sql, player_id: str, game: str, new: _Stored) -> None:
    skill, opponents = new.skill, ",".join(sorted(new.opponents)) if new.provisional else ""
    basis = int(new.provisional), opponents, new.days, new.last_day
    # Selecting from `players` leaves out anyone who was deleted during the game.
    sql.execute(
        "INSERT INTO ratings (player, game, bot, listed, mu, sigma, rating, games, provisional, "
        "opponents, days, last_day) SELECT id, ?, bot, 1, ?, ?, ?, 1, ?, ?, ?, ? "
        "FROM players WHERE id = ? "
        "ON CONFLICT (player, game) DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma, "
        "rating = excluded.rating, games = ratings.games + 1, "
        "provisional = excluded.provisional, opponents = excluded.opponents, "
        "days = excluded.days, last_day = excluded.last_day",
        (game, skill.mu, skill.sigma, new.shown, *basis, player_id),
    )


def _shown(skill: PlackettLuceRating) -> int:
    """A cautious estimate, so that one lucky game does not top the list."""
    return round(START + POINTS_PER_MU * skill.ordinal())
