"""Who has blocked whom. A block in either direction keeps two players apart."""

from collections.abc import Collection

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock

MAX_BLOCKS = 200
"""That one player may hold."""
IDS_PER_QUERY = 1000


def holds(sql: Sql, player_id: str, blocked_id: str) -> bool:
    """Whether the first has blocked the second."""
    query = "SELECT 1 FROM blocks WHERE player = ? AND blocked = ?"
    return sql.execute(query, (player_id, blocked_id)).fetchone() is not None


def between(sql: Sql, one: str, other: str) -> bool:
    """Whether either has blocked the other."""
    query = (
        "SELECT 1 FROM blocks WHERE (player = ? AND blocked = ?) OR (player = ? AND blocked = ?)"
    )
    return sql.execute(query, (one, other, other, one)).fetchone() is not None


def among(sql: Sql, player_ids: Collection[str]) -> set[frozenset[str]]:
    """The pairs of these players that must not meet."""
    everyone, pairs = set(player_ids), set()
    ordered = sorted(everyone)
    for start in range(0, len(ordered), IDS_PER_QUERY):
        some = ordered[start : start + IDS_PER_QUERY]
        query = f"SELECT player, blocked FROM blocks WHERE player IN ({marks(some)})"
        rows = sql.execute(query, some).fetchall()
        pairs |= {frozenset(row) for row in rows if row[1] in everyone}
    return pairs


def of_player(sql: Sql, player_id: str) -> list[Player]:
    """Those whom this player has blocked, the latest first."""
    rows = sql.execute(
        "SELECT id, name, bot FROM blocks JOIN players ON id = blocked "
        "WHERE player = ? ORDER BY blocks.created_ms DESC, id",
        (player_id,),
    )
    return [Player(blocked, name, bool(bot)) for blocked, name, bot in rows.fetchall()]


def add(sql: Sql, player_id: str, blocked_id: str, wall_ms: int) -> None:
    """Store a block, or raise Refusal."""
    lock(sql, player_id, blocked_id)
    query = "SELECT count(*) FROM blocks WHERE player = ? AND blocked <> ?"
    if sql.execute(query, (player_id, blocked_id)).fetchone()[0] >= MAX_BLOCKS:
        raise Refusal("illegal", f"you have blocked {MAX_BLOCKS} players: unblock one first")
    sql.execute(
        "INSERT INTO blocks (player, blocked, created_ms) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        (player_id, blocked_id, wall_ms),
    )


def remove(sql: Sql, player_id: str, blocked_id: str) -> None:
    sql.execute("DELETE FROM blocks WHERE player = ? AND blocked = ?", (player_id, blocked_id))


def forget(sql: Sql, player_id: str) -> None:
    sql.execute("DELETE FROM blocks WHERE player = ? OR blocked = ?", (player_id, player_id))
