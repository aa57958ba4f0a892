"""Web Push subscriptions, and the marks that have each notification sent once."""

from collections.abc import Sequence
from typing import NamedTuple

from patternhall.server.base.clock import DAY_MS
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock

MAX_SUBSCRIPTIONS = 10
"""For one player. One more takes the place of the oldest."""
MARKS_KEPT = 200
MARKS_KEPT_MS = 8 * DAY_MS
"""Longer than a challenge lasts, which is the longest that anything can be told of again."""


class Subscription(NamedTuple):
    endpoint: str
    player: str
    token: str
    """The hash of the device's token, with which it ends."""
    p256dh: str
    auth: str
    site: str | None


_COLUMNS = ", ".join(Subscription._fields)


def add(sql: Sql, subscription: Subscription, wall_ms: int) -> None:
    """Store a subscription, in place of any with its endpoint. The caller has locked the player."""
    lock(sql, subscription.endpoint)
    remove(sql, subscription.endpoint)
    sql.execute(
        "DELETE FROM push_subscriptions WHERE player = ? AND endpoint NOT IN (SELECT endpoint "
        "FROM push_subscriptions WHERE player = ? ORDER BY created_ms DESC, endpoint LIMIT ?)",
        (subscription.player, subscription.player, MAX_SUBSCRIPTIONS - 1),
    )
    sql.execute(
        f"INSERT INTO push_subscriptions ({_COLUMNS}, created_ms) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*subscription, wall_ms),
    )


def of_players(sql: Sql, player_ids: Sequence[str]) -> list[Subscription]:
    query = f"SELECT {_COLUMNS} FROM push_subscriptions WHERE player IN ({marks(player_ids)})"
    rows = sql.execute(f"{query} ORDER BY endpoint", player_ids)
    return [Subscription._make(row) for row in rows.fetchall()]


def remove(sql: Sql, endpoint: str) -> None:
    sql.execute("DELETE FROM push_subscriptions WHERE endpoint = ?", (endpoint,))


def remove_device(sql: Sql, player_id: str, token: str) -> None:
    sql.execute("DELETE FROM push_subscriptions WHERE player = ? AND token = ?", (player_id, token))


def forget(sql: Sql, player_id: str) -> None:
    """End all of a player's subscriptions."""
    lock(sql, player_id)
    for table in ("push_subscriptions", "push_marks"):
        sql.execute(f"DELETE FROM {table} WHERE player = ?", (player_id,))


def is_marked(sql: Sql, player_id: str, occasion: str) -> bool:
    query = "SELECT 1 FROM push_marks WHERE player = ? AND occasion = ?"
    return sql.execute(query, (player_id, occasion)).fetchone() is not None


def mark(sql: Sql, player_id: str, occasion: str, wall_ms: int) -> bool:
    """Mark that a subscriber is being told of an occasion, and say whether that is new."""
    sql.execute(
        "DELETE FROM push_marks WHERE player = ? AND (at_ms < ? OR occasion NOT IN "
        "(SELECT occasion FROM push_marks WHERE player = ? ORDER BY at_ms DESC LIMIT ?))",
        (player_id, wall_ms - MARKS_KEPT_MS, player_id, MARKS_KEPT),
    )
    added = sql.execute(
        "INSERT INTO push_marks (player, occasion, at_ms) SELECT player, ?, ? "
        "FROM push_subscriptions WHERE player = ? LIMIT 1 ON CONFLICT DO NOTHING",
        (occasion, wall_ms, player_id),
    )
    return added.rowcount > 0
