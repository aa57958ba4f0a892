"""Removing what has outlived the retention settings, a little at a time."""

from collections.abc import Sequence

from patternhall.server.store import leases, players
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import has_rivals

BATCH = 50
"""Small enough that live commits barely wait behind one."""


def old_records(sql: Sql, before_ms: int) -> list[str]:
    query = "SELECT code FROM rooms WHERE finished_ms < ? LIMIT ?"
    return _column(sql, query, before_ms, BATCH)


def old_saved_games(sql: Sql, before_ms: int) -> list[str]:
    query = (
        "SELECT code FROM rooms WHERE finished_ms IS NULL AND created_ms < ? AND ? > coalesce("
        "(SELECT wall_ms FROM log WHERE room = code ORDER BY seq DESC LIMIT 1), 0) LIMIT ?"
    )
    return _column(sql, query, before_ms, before_ms, BATCH)


def unused_guests(sql: Sql, before_ms: int) -> list[str]:
    query = (
        "SELECT id FROM players WHERE seen_ms < ? "
        "AND NOT EXISTS (SELECT 1 FROM members WHERE player = id) LIMIT ?"
    )
    return _column(sql, query, before_ms, BATCH)


def delete_rooms(sql: Sql, codes: Sequence[str]) -> int:
    """Except those that a node has in memory."""
    if has_rivals(sql):
        codes = leases.lock_unowned(sql, codes)
    for code in codes:
        sql.execute("DELETE FROM log WHERE room = ?", (code,))
        sql.execute("DELETE FROM members WHERE room = ?", (code,))
        sql.execute("DELETE FROM rooms WHERE code = ?", (code,))
    return len(codes)


def delete_players(sql: Sql, player_ids: Sequence[str]) -> int:
    for player_id in player_ids:
        players.delete(sql, player_id)
    return len(player_ids)


def _column(sql: Sql, query: str, *values: int) -> list[str]:
    return [value for (value,) in sql.execute(query, values).fetchall()]
