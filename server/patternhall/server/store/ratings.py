"""Ratings from quick matches: openskill's Plackett–Luce model, one per player and game."""

from collections.abc import Sequence

from openskill.models import PlackettLuce, PlackettLuceRating

from patternhall.protocol.replies import Rating, Standing
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

START = 1000
POINTS_PER_MU = 40
_MODEL = PlackettLuce()


def of_player(sql: Sql, player_id: str) -> list[Rating]:
    rows = sql.execute(
        "SELECT game, rating, games FROM ratings WHERE player = ? ORDER BY game", (player_id,)
    )
    return [Rating(*row) for row in rows.fetchall()]


def rate(sql: Sql, game: str, player_ids: Sequence[str], winners: Sequence[int]) -> list[int]:
    """Apply one result, and give each seat's change."""
    lock(sql, *player_ids)
    before = [_skill(sql, player_id, game) for player_id in player_ids]
    shown = [_shown(skill) for skill in before]
    ranks = [float(seat not in winners) for seat in range(len(player_ids))]
    after = [team[0] for team in _MODEL.rate([[skill] for skill in before], ranks=ranks)]
    for player_id, skill in zip(player_ids, after, strict=True):
        # Selecting from `players` leaves out anyone who was deleted during the game.
        sql.execute(
            "INSERT INTO ratings (player, game, bot, listed, mu, sigma, rating, games) "
            "SELECT id, ?, bot, 1, ?, ?, ?, 1 FROM players WHERE id = ? "
            "ON CONFLICT (player, game) DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma, "
            "rating = excluded.rating, games = ratings.games + 1",
            (game, skill.mu, skill.sigma, _shown(skill), player_id),
        )
    return [_shown(skill) - old for skill, old in zip(after, shown, strict=True)]


def leaderboard(sql: Sql, game: str, bots: bool, limit: int) -> list[Standing]:
    rows = sql.execute(
        "SELECT id, name, rating, games FROM ratings JOIN players ON id = player "
        "WHERE game = ? AND ratings.bot = ? AND listed = 1 "
        "AND id NOT IN (SELECT subject FROM bans) ORDER BY rating DESC, player DESC LIMIT ?",
        (game, int(bots), limit),
    ).fetchall()
    ratings = [row[2] for row in rows]
    return [
        Standing(ratings.index(rating) + 1, Player(player_id, name, bots), rating, games)
        for player_id, name, rating, games in rows
    ]


def set_listed(sql: Sql, player_id: str, game: str, listed: bool) -> bool:
    query = "UPDATE ratings SET listed = ? WHERE player = ? AND game = ?"
    return sql.execute(query, (int(listed), player_id, game)).rowcount > 0


def _skill(sql: Sql, player_id: str, game: str) -> PlackettLuceRating:
    row = sql.execute(
        "SELECT mu, sigma FROM ratings WHERE player = ? AND game = ?", (player_id, game)
    ).fetchone()
    return _MODEL.rating(*row) if row else _MODEL.rating()


def _shown(skill: PlackettLuceRating) -> int:
    """A cautious estimate, so that one lucky game does not top the list."""
    return round(START + POINTS_PER_MU * skill.ordinal())
