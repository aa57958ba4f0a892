"""News: what has happened to a player, kept until they dismiss it or it is old."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from patternhall.server.base.clock import DAY_MS
from patternhall.server.store import blocks
from patternhall.server.store.interface import Sql, marks

MAX_NEWS = 10
"""For one player. One more takes the place of the oldest."""
KEPT_MS = 14 * DAY_MS


class Item(NamedTuple):
    player: str
    kind: str
    other: str | None = None
    """The id of the other player whom it is about."""
    room: str | None = None
    tournament: str | None = None
    reason: str | None = None
    sent: bool = False


class Stored(NamedTuple):
    id: str
    at_ms: int
    item: Item


_COLUMNS = ", ".join(Item._fields)


def add(sql: Sql, items: Iterable[Item], wall_ms: int) -> None:
    """Store news, unless its player has been deleted, or has blocked the other.

    Of one other player's offers, only the last is news, so nobody can crowd out the rest.
    """
    for item in items:
        player, kind, other, room, tournament, reason, sent = item
        if other and blocks.holds(sql, player, other):
            continue
        sql.execute(
            "DELETE FROM news WHERE player = ? AND (at_ms < ? OR kind = ? AND other = ? "
            "OR id NOT IN (SELECT id FROM news WHERE player = ? ORDER BY at_ms DESC, id LIMIT ?))",
            (player, wall_ms - KEPT_MS, kind, other, player, MAX_NEWS - 1),
        )
        news_id = f"{kind}:{room or tournament or wall_ms}"
        sql.execute(
            f"INSERT INTO news (id, at_ms, {_COLUMNS}) SELECT ?, ?, id, ?, ?, ?, ?, ?, ? "
            "FROM players WHERE id = ? ON CONFLICT DO NOTHING",
            (news_id, wall_ms, kind, other, room, tournament, reason, int(sent), player),
        )


def of_players(sql: Sql, player_ids: Sequence[str], wall_ms: int) -> list[Stored]:
    """The players' news, newest first."""
    rows = sql.execute(
        f"SELECT id, at_ms, {_COLUMNS} FROM news WHERE player IN ({marks(player_ids)}) "
        "AND at_ms >= ? ORDER BY at_ms DESC, id",
        (*player_ids, wall_ms - KEPT_MS),
    )
    return [
        Stored(row[0], row[1], Item._make((*row[2:-1], bool(row[-1])))) for row in rows.fetchall()
    ]


def dismiss(sql: Sql, player_id: str, news_id: str) -> None:
    sql.execute("DELETE FROM news WHERE player = ? AND id = ?", (player_id, news_id))
