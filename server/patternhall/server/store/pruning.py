"""Removing what has outlived the retention settings, a little at a time.

Candidates are found by a read. The write checks only those again, so it costs by what it deletes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from patternhall.server.store import leases, players
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import has_rivals, lock

BATCH = 50
"""Small enough that live commits barely wait behind one."""
PLAYERS_AT_ONCE = 500

_OLD_RECORD = "finished_ms < ?"
_OLD_SAVED_GAME = (
    "finished_ms IS NULL AND created_ms < ? AND ? > coalesce("
    "(SELECT wall_ms FROM log WHERE room = code ORDER BY seq DESC LIMIT 1), 0)"
)
_UNUSED = (
    "seen_ms < ? AND NOT EXISTS (SELECT 1 FROM members WHERE player = id) "
    "AND NOT EXISTS (SELECT 1 FROM tournament_members WHERE player = id) "
    "AND NOT EXISTS (SELECT 1 FROM moderators WHERE player = id) "
    "AND (NOT EXISTS (SELECT 1 FROM recovery_codes WHERE player = players.id) "
    "     AND NOT EXISTS (SELECT 1 FROM passkeys WHERE player = players.id) "
    "  OR seen_ms < ? "
    "     AND NOT EXISTS (SELECT 1 FROM ratings WHERE player = id) "
    "     AND NOT EXISTS (SELECT 1 FROM dailies WHERE player = id))"
)
"""Of a row of `players`, given `Unseen`: nothing is a reason to keep it."""

Cursor = tuple[int, str]
"""A player's place in the order of when they were last seen."""


class Unseen(NamedTuple):
    """Since when a player must have been away to be deleted."""

    guest_ms: int
    way_back_ms: int
    """For one with a recovery code or a passkey, and no rating or Daily result to come back to."""


def old_records(sql: Sql, before_ms: int) -> list[str]:
    return _column(sql, f"SELECT code FROM rooms WHERE {_OLD_RECORD} LIMIT ?", before_ms, BATCH)


def old_saved_games(sql: Sql, before_ms: int) -> list[str]:
    query = f"SELECT code FROM rooms WHERE {_OLD_SAVED_GAME} LIMIT ?"
    return _column(sql, query, before_ms, before_ms, BATCH)


def unused_guests(
    sql: Sql, unseen: Unseen, before_ms: int, after: Cursor
) -> tuple[list[str], Cursor | None]:
    """Find the unused guests among the next players, and where to go on from.

    None if there is no next player.
    """
    rows = sql.execute(
        f"SELECT seen_ms, id, {_UNUSED} FROM players WHERE (seen_ms, id) > (?, ?) AND seen_ms < ? "
        "ORDER BY seen_ms, id LIMIT ?",
        (*unseen, *after, before_ms, PLAYERS_AT_ONCE),
    ).fetchall()
    return [player_id for _, player_id, unused in rows if unused], rows[-1][:2] if rows else None


def delete_rooms(sql: Sql, codes: Sequence[str], before_ms: int) -> tuple[int, list[str]]:
    """Delete those of the rooms that are still old, and in no node's memory.

    Gives their number, and their players.
    """
    lock(sql, "pruning")
    if has_rivals(sql):
        codes = leases.lock_unowned(sql, codes)
    if not codes:
        return 0, []
    still_old = f"code IN ({marks(codes)}) AND ({_OLD_RECORD} OR {_OLD_SAVED_GAME})"
    codes = _column(sql, f"SELECT code FROM rooms WHERE {still_old}", *codes, *[before_ms] * 3)
    members = []
    for code in codes:
        members += _column(sql, "SELECT player FROM members WHERE room = ?", code)
        sql.execute("DELETE FROM log WHERE room = ?", (code,))
        sql.execute("DELETE FROM members WHERE room = ?", (code,))
        sql.execute("DELETE FROM offers WHERE room = ?", (code,))
        sql.execute("DELETE FROM rooms WHERE code = ?", (code,))
    return len(codes), members


def delete_guests(sql: Sql, player_ids: Sequence[str], unseen: Unseen) -> int:
    """Delete those of the guests who are still unseen and unused."""
    lock(sql, "pruning")
    query = f"SELECT id FROM players WHERE id IN ({marks(player_ids)}) AND {_UNUSED}"
    unused = _column(sql, query, *player_ids, *unseen)
    for player_id in unused:
        players.delete(sql, player_id)
    return len(unused)


def _column(sql: Sql, query: str, *values: object) -> list[str]:
    return [value for (value,) in sql.execute(query, values).fetchall()]
