"""Players' reports of each other, until a moderator has dealt with them."""

from patternhall.protocol.moderation import Complaint, FiledReport, ReportedPlayer
from patternhall.protocol.values import Player
from patternhall.server.base.clock import DAY_MS, iso_time
from patternhall.server.store.interface import Sql

MAX_REPORTS = 10_000
"""Beyond this the oldest give way."""
KEPT_MS = 90 * DAY_MS
SHOWN = 5
"""Of one player's."""


def add(
    sql: Sql, reporter_id: str, player: Player, reason: Complaint, room: str | None, wall_ms: int
) -> None:
    """Store a report. The room is kept only if the player really has a place in it."""
    sql.execute(
        "INSERT INTO reports (player, reporter, reason, name, room, at_ms) "
        "VALUES (?, ?, ?, ?, (SELECT room FROM members WHERE room = ? AND player = ?), ?) "
        "ON CONFLICT (player, reporter) DO UPDATE SET reason = excluded.reason, "
        "name = excluded.name, room = excluded.room, at_ms = excluded.at_ms",
        (player.id, reporter_id, reason, player.name, room or "", player.id, wall_ms),
    )
    sql.execute(
        "DELETE FROM reports WHERE at_ms < "
        "(SELECT at_ms FROM reports ORDER BY at_ms DESC LIMIT 1 OFFSET ?)",
        (MAX_REPORTS - 1,),
    )


def reported(sql: Sql, start: int, limit: int) -> list[ReportedPlayer]:
    rows = sql.execute(
        "SELECT id, players.name, bot, count(*) FROM reports JOIN players ON id = player "
        "GROUP BY id ORDER BY count(*) DESC, max(at_ms) DESC, id LIMIT ? OFFSET ?",
        (limit, start),
    )
    return [
        ReportedPlayer(Player(player_id, name, bool(bot)), total, _latest(sql, player_id))
        for player_id, name, bot, total in rows.fetchall()
    ]


def dismiss(sql: Sql, player_id: str) -> int:
    return sql.execute("DELETE FROM reports WHERE player = ?", (player_id,)).rowcount


def forget(sql: Sql, player_id: str) -> None:
    sql.execute("DELETE FROM reports WHERE player = ? OR reporter = ?", (player_id, player_id))


def forget_old(sql: Sql, before_ms: int) -> None:
    sql.execute("DELETE FROM reports WHERE at_ms < ?", (before_ms,))


def _latest(sql: Sql, player_id: str) -> list[FiledReport]:
    rows = sql.execute(
        "SELECT id, players.name, bot, reason, reports.name, room, at_ms "
        "FROM reports JOIN players ON id = reporter WHERE player = ? ORDER BY at_ms DESC LIMIT ?",
        (player_id, SHOWN),
    )
    return [
        FiledReport(Player(reporter, called, bool(bot)), reason, name, room, iso_time(at_ms))
        for reporter, called, bot, reason, name, room, at_ms in rows.fetchall()
    ]
