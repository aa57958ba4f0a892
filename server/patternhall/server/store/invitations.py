"""Codes that each make one moderator. Every `secret` here is already hashed.

There are only ever a few, so each is a row of `meta`, with the time at which it lapses.
"""

from patternhall.protocol.errors import Refusal
from patternhall.server.store import audit_log, moderators
from patternhall.server.store.interface import Sql

_PREFIX = "invitation "


def add(sql: Sql, secret: str, expires_ms: int) -> None:
    """Store an invitation. One too many takes the place of the oldest."""
    sql.execute("INSERT INTO meta (name, value) VALUES (?, ?)", (_PREFIX + secret, str(expires_ms)))
    query = "SELECT name FROM meta WHERE name LIKE ? ORDER BY value DESC"
    for row in sql.execute(query, (_PREFIX + "%",)).fetchall()[moderators.MAX_MODERATORS :]:
        sql.execute("DELETE FROM meta WHERE name = ?", tuple(row))


def shift(sql: Sql, by_ms: int) -> None:
    rows = sql.execute("SELECT name, value FROM meta WHERE name LIKE ?", (_PREFIX + "%",))
    for name, expires in rows.fetchall():
        sql.execute("UPDATE meta SET value = ? WHERE name = ?", (str(int(expires) + by_ms), name))


def is_open(sql: Sql, secret: str, wall_ms: int) -> bool:
    row = sql.execute("SELECT value FROM meta WHERE name = ?", (_PREFIX + secret,)).fetchone()
    return row is not None and int(row[0]) > wall_ms


def accept(sql: Sql, secret: str, player_id: str, wall_ms: int) -> None:
    """Use up an invitation to make this player a moderator. Raises Refusal.

    A moderator uses up nothing, so the host can look at a link before passing it on.
    """
    audit_log.take_turn(sql)
    if player_id in moderators.names(sql):
        return
    if not is_open(sql, secret, wall_ms):
        raise Refusal(
            "forbidden", "this link is wrong, used or too old: ask the host for a new one"
        )
    sql.execute("DELETE FROM meta WHERE name = ?", (_PREFIX + secret,))
    moderators.add(sql, player_id, wall_ms)
    audit_log.add(sql, None, audit_log.Entry("grant", player_id, "by a link"), wall_ms)
