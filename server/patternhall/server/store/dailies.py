"""The Daily's ranked attempts, its ranking and streaks (H20)."""

from datetime import date, timedelta

from patternhall.protocol.replies import DailyAttempt, DailyTime
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

HUMAN_MS = 15_000
"""No person finds nine matches or more in a game this short, so it stays off the people's list."""
MAX_STREAK = 36_500

_LISTED = "day = ? AND dailies.bot = ? AND listed = 1 AND player NOT IN (SELECT subject FROM bans)"


def begin(sql: Sql, player_id: str, bot: bool, day: str, room: str) -> None:
    """Only the first attempt of a day gets a row, and none of a player who was just deleted."""
    lock(sql, player_id)
    sql.execute(
        "INSERT INTO dailies (player, day, room, bot, ended, listed) "
        "SELECT id, ?, ?, ?, 0, 0 FROM players WHERE id = ? ON CONFLICT DO NOTHING",
        (day, room, int(bot), player_id),
    )


def end(
    sql: Sql, player_id: str, bot: bool, day: str, room: str, time_ms: int | None, lasted_ms: int
) -> None:
    listed = time_ms is not None and (bot or lasted_ms >= HUMAN_MS)
    sql.execute(
        "UPDATE dailies SET ended = 1, time_ms = ?, listed = ? "
        "WHERE player = ? AND day = ? AND room = ? AND ended = 0",
        (time_ms, int(listed), player_id, day, room),
    )
    # A later attempt that ends first has shown its player the answers.
    sql.execute("UPDATE dailies SET ended = 1 WHERE player = ? AND day = ?", (player_id, day))


def ranking(sql: Sql, day: str, bots: bool, limit: int) -> list[DailyTime]:
    rows = sql.execute(
        "SELECT id, name, time_ms FROM dailies JOIN players ON id = player "
        f"WHERE {_LISTED} ORDER BY time_ms, player LIMIT ?",
        (day, int(bots), limit),
    ).fetchall()
    times = [row[2] for row in rows]
    return [
        DailyTime(times.index(time_ms) + 1, Player(player_id, name, bots), time_ms)
        for player_id, name, time_ms in rows
    ]


def count(sql: Sql, day: str, bots: bool, faster_than_ms: int = 2**62) -> int:
    query = f"SELECT count(*) FROM dailies WHERE {_LISTED} AND time_ms < ?"
    return int(sql.execute(query, (day, int(bots), faster_than_ms)).fetchone()[0])


def attempt(sql: Sql, player: Player, day: str) -> DailyAttempt | None:
    row = sql.execute(
        "SELECT room, ended, time_ms, listed FROM dailies WHERE player = ? AND day = ?",
        (player.id, day),
    ).fetchone()
    if row is None:
        return None
    room, ended, time_ms, listed = row
    rank = count(sql, day, player.bot, time_ms) + 1 if listed else None
    return DailyAttempt(room, bool(ended), time_ms, rank)


def streak(sql: Sql, player_id: str, today: str) -> int:
    """Days in a row with a finished first attempt. Today, or an open run, breaks nothing."""
    rows = sql.execute(
        "SELECT day, ended, time_ms FROM dailies WHERE player = ? AND day <= ? "
        "ORDER BY day DESC LIMIT ?",
        (player_id, today, MAX_STREAK),
    )
    days, later = 0, date.fromisoformat(today)
    for day, ended, time_ms in rows.fetchall():
        earlier = date.fromisoformat(day)
        if later - earlier > timedelta(1) or (ended and time_ms is None):
            break
        days, later = days + ended, earlier
    return days


def set_listed(sql: Sql, player_id: str, day: str, listed: bool) -> bool:
    query = "UPDATE dailies SET listed = ? WHERE player = ? AND day = ? AND time_ms IS NOT NULL"
    return sql.execute(query, (int(listed), player_id, day)).rowcount > 0
