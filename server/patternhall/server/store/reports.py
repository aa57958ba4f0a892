"""Players' reports of each other, until a moderator has dealt with them."""

from collections.abc import Iterable
from typing import get_args

from patternhall.protocol.moderation import Complaint, FiledReport, ReportedPlayer
from patternhall.protocol.values import Player
from patternhall.server.base.clock import DAY_MS, iso_time
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

MAX_REPORTS = 10_000
"""Beyond this the oldest give way."""
KEPT_MS = 90 * DAY_MS
SHOWN = 5
"""Of one player's. One reporter's reports of a player for one reason are kept up to this too."""

_LATEST_OF_EACH_REASON = " UNION ALL ".join(
    f"SELECT * FROM (SELECT * FROM reports WHERE player = ? AND reason = '{reason}' "
    f"ORDER BY at_ms DESC LIMIT {SHOWN}) AS latest"
    for reason in get_args(Complaint)
)


def add(
    sql: Sql, reporter_id: str, player: Player, reason: Complaint, room: str | None, wall_ms: int
) -> None:
    """Store a report, in place of an earlier one only if that says just the same.

    The room is kept only if the player really has a place in it.
    """
    lock(sql, "reports")
    query = "SELECT 1 FROM members WHERE room = ? AND player = ?"
    room = room if room and sql.execute(query, (room, player.id)).fetchone() else None
    alike, whose = "player = ? AND reporter = ? AND reason = ?", (player.id, reporter_id, reason)
    sql.execute(
        f"DELETE FROM reports WHERE {alike} AND name = ? AND coalesce(room, '') = ?",
        (*whose, player.name, room or ""),
    )
    sql.execute(
        "INSERT INTO reports (player, reporter, reason, name, room, at_ms) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (*whose, player.name, room, wall_ms),
    )
    sql.execute(
        f"DELETE FROM reports WHERE {alike} AND at_ms < "
        f"(SELECT at_ms FROM reports WHERE {alike} ORDER BY at_ms DESC LIMIT 1 OFFSET ?)",
        (*whose, *whose, SHOWN - 1),
    )
    _count_again(sql, [player.id])
    query = "SELECT at_ms FROM reports ORDER BY at_ms DESC LIMIT 1 OFFSET ?"
    if last_kept := sql.execute(query, (MAX_REPORTS - 1,)).fetchone():
        forget_old(sql, last_kept[0])


def reported(sql: Sql, start: int, limit: int) -> list[ReportedPlayer]:
    """List the reported players, first those whom the most people have reported."""
    rows = sql.execute(
        "SELECT id, name, bot, total FROM (SELECT * FROM reported "
        "ORDER BY reporters DESC, latest_ms DESC, player LIMIT ? OFFSET ?) AS page "
        "JOIN players ON id = player ORDER BY reporters DESC, latest_ms DESC, player",
        (limit, start),
    )
    return [
        ReportedPlayer(Player(player_id, name, bool(bot)), total, _latest(sql, player_id))
        for player_id, name, bot, total in rows.fetchall()
    ]


def dismiss(sql: Sql, player_id: str) -> int:
    return _delete(sql, "player = ?", player_id)


def forget(sql: Sql, player_id: str) -> None:
    _delete(sql, "player = ? OR reporter = ?", player_id, player_id)


def forget_old(sql: Sql, before_ms: int) -> None:
    _delete(sql, "at_ms < ?", before_ms)


def _delete(sql: Sql, condition: str, *values: object) -> int:
    if not sql.execute(f"SELECT 1 FROM reports WHERE {condition} LIMIT 1", values).fetchone():
        return 0
    lock(sql, "reports")
    rows = sql.execute(f"SELECT player FROM reports WHERE {condition}", values).fetchall()
    sql.execute(f"DELETE FROM reports WHERE {condition}", values)
    _count_again(sql, {player_id for (player_id,) in rows})
    return len(rows)


def _count_again(sql: Sql, player_ids: Iterable[str]) -> None:
    for player_id in sorted(player_ids):
        sql.execute("DELETE FROM reported WHERE player = ?", (player_id,))
        sql.execute(
            "INSERT INTO reported SELECT player, count(DISTINCT reporter), count(*), max(at_ms) "
            "FROM reports WHERE player = ? GROUP BY player",
            (player_id,),
        )


def _latest(sql: Sql, player_id: str) -> list[FiledReport]:
    """Read a player's latest reports, newest first, with at least one of each reason given."""
    rows = sql.execute(
        "SELECT id, players.name, bot, reason, recent.name, room, at_ms "
        f"FROM ({_LATEST_OF_EACH_REASON}) AS recent JOIN players ON id = reporter "
        "ORDER BY at_ms DESC",
        [player_id] * len(get_args(Complaint)),
    )
    latest = [
        FiledReport(Player(reporter, called, bool(bot)), reason, name, room, iso_time(at_ms))
        for reporter, called, bot, reason, name, room, at_ms in rows.fetchall()
    ]
    reasons = [report.reason for report in latest]
    firsts_first = sorted(range(len(latest)), key=lambda at: reasons[at] in reasons[:at])
    return [latest[at] for at in sorted(firsts_first[:SHOWN])]
