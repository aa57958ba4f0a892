"""Who is a moderator."""

from patternhall.protocol.errors import Refusal
from patternhall.server.store.interface import Sql

MAX_MODERATORS = 100


def names(sql: Sql) -> dict[str, str]:
    """The moderators' names, by id."""
    query = "SELECT id, name FROM players WHERE id IN (SELECT player FROM moderators) ORDER BY id"
    return dict(sql.execute(query).fetchall())


def add(sql: Sql, player_id: str, wall_ms: int) -> None:
    """Make a player a moderator, or raise Refusal."""
    if len(names(sql).keys() - {player_id}) >= MAX_MODERATORS:
        raise Refusal("illegal", f"there are {MAX_MODERATORS} moderators: remove one with --undo")
    query = "INSERT INTO moderators (player, since_ms) VALUES (?, ?) ON CONFLICT DO NOTHING"
    sql.execute(query, (player_id, wall_ms))


def remove(sql: Sql, player_id: str) -> bool:
    return sql.execute("DELETE FROM moderators WHERE player = ?", (player_id,)).rowcount > 0


def refuse_others(sql: Sql, player_id: str, token_hash: str) -> None:
    """Raise Refusal unless this is a moderator with a valid token and no ban.

    It does not count on a ban or a new token having closed the connection.
    """
    row = sql.execute(
        "SELECT 1 FROM moderators JOIN tokens USING (player) WHERE player = ? AND hash = ? "
        "AND NOT EXISTS (SELECT 1 FROM bans WHERE subject = player)",
        (player_id, token_hash),
    ).fetchone()
    if row is None:
        raise Refusal("forbidden", "only a moderator can do this")
