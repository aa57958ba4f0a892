"""Who is busy: in play in a game with a clock against another player (R7)."""

from collections.abc import Collection

from patternhall.server.store.interface import Sql, marks


def mark(sql: Sql, room: str, player_ids: Collection[str], busy: bool) -> None:
    """Store whether the room makes these members busy."""
    if player_ids:
        query = f"UPDATE members SET busy = ? WHERE room = ? AND player IN ({marks(player_ids)})"
        sql.execute(query, (int(busy), room, *player_ids))


def release(sql: Sql, room: str) -> None:
    """Store that the room makes nobody busy."""
    sql.execute("UPDATE members SET busy = 0 WHERE room = ? AND busy = 1", (room,))


def among(sql: Sql, player_ids: Collection[str]) -> set[str]:
    """Those of the players who are busy."""
    if not player_ids:
        return set()
    query = f"SELECT player FROM members WHERE busy = 1 AND player IN ({marks(player_ids)})"
    return {player_id for (player_id,) in sql.execute(query, list(player_ids)).fetchall()}


def rooms_of(sql: Sql, player_id: str) -> frozenset[str]:
    """The rooms that make the player busy."""
    rows = sql.execute("SELECT room FROM members WHERE busy = 1 AND player = ?", (player_id,))
    return frozenset(room for (room,) in rows.fetchall())
