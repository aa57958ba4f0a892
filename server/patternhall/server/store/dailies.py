"""The Daily's ranked attempts, its ranking and streaks (H20)."""

from collections.abc import Collection
from datetime import date, timedelta

from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import DailyAttempt, DailyTime
from patternhall.protocol.values import Player
from patternhall.server.base.clock import DAY_MS
from patternhall.server.store import meta, rooms
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock

HUMAN_MS = 15_000
"""No person finds nine matches or more in a game this short, so it stays off the people's list."""
MAX_STREAK = 36_500
_NO_BOUND = 2**62

_LISTED = "day = ? AND dailies.bot = ? AND listed = 1 AND player NOT IN (SELECT subject FROM bans)"


def unfinished_attempt(sql: Sql, player_id: str, day: str) -> str | None:
    """Find the room of the player's ranked attempt of a day, if it is still going."""
    lock(sql, player_id)
    row = sql.execute(
        "SELECT room FROM dailies JOIN rooms ON code = room "
        "WHERE player = ? AND day = ? AND finished_ms IS NULL",
        (player_id, day),
    ).fetchone()
    return str(row[0]) if row else None


def begin(sql: Sql, player_id: str, bot: bool, day: str, room: str) -> None:
    """Record the start of a ranked attempt.

    Only the first attempt of a day gets a row, and none of a player who was just deleted.
    Raises Refusal while that attempt is unfinished, as another would show its answers.
    """
    if unfinished_attempt(sql, player_id, day):
        raise Refusal("illegal", "your Daily of today is still going: finish it first")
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


def ranking(sql: Sql, day: str, bots: bool, limit: int, start: int = 0) -> list[DailyTime]:
    rows = sql.execute(
        f"SELECT id, name, time_ms FROM (SELECT player, time_ms FROM dailies WHERE {_LISTED} "
        "ORDER BY time_ms, player LIMIT ? OFFSET ?) AS page JOIN players ON id = player "
        "ORDER BY time_ms, player",
        (day, int(bots), limit, start),
    ).fetchall()
    # The first rows may be tied with some of the page before.
    ranks = {rows[0][2]: count(sql, day, bots, below_ms=rows[0][2]) + 1} if rows else {}
    return [
        DailyTime(ranks.setdefault(time_ms, place), Player(player_id, name, bots), time_ms)
        for place, (player_id, name, time_ms) in enumerate(rows, start + 1)
    ]


def count(
    sql: Sql,
    day: str,
    bots: bool,
    from_ms: int = 0,
    below_ms: int = _NO_BOUND,
    most: int = _NO_BOUND,
) -> int:
    """Count the listed times in that range, but no further than `most`."""
    rows = sql.execute(
        f"SELECT count(*) FROM (SELECT 1 FROM dailies WHERE {_LISTED} "
        "AND time_ms >= ? AND time_ms < ? LIMIT ?) AS counted",
        (day, int(bots), from_ms, below_ms, most),
    )
    return int(rows.fetchone()[0])


def count_by_second(sql: Sql, day: str, bots: bool) -> list[tuple[int, int]]:
    query = f"SELECT time_ms / 1000, count(*) FROM dailies WHERE {_LISTED} GROUP BY 1 ORDER BY 1"
    return sql.execute(query, (day, int(bots))).fetchall()


def attempt(sql: Sql, player: Player, day: str, most: int = _NO_BOUND) -> DailyAttempt | None:
    """The player's ranked attempt of a day. The rank counts no more than `most` faster ones."""
    row = sql.execute(
        "SELECT room, ended, time_ms, listed FROM dailies WHERE player = ? AND day = ?",
        (player.id, day),
    ).fetchone()
    if row is None:
        return None
    room, ended, time_ms, listed = row
    rank = count(sql, day, player.bot, 0, time_ms, most) + 1 if listed else None
    ending = _ending(sql, room) if ended and time_ms is None else None
    return DailyAttempt(room, bool(ended), time_ms, rank, streak(sql, player.id, day), ending)


def _ending(sql: Sql, room: str) -> str | None:
    summary = rooms.summary_of(sql, room)
    if summary is None or (result := summary.result) is None:
        return None
    reason = result.get("endings", [result["reason"]])[0]
    return {"resigned": "gave_up", "closed": "stopped"}.get(reason, reason)


def first_attempts(sql: Sql, player_id: str, codes: Collection[str]) -> set[str]:
    """Those among these rooms that were the player's ranked ones."""
    if not codes:
        return set()
    query = f"SELECT room FROM dailies WHERE player = ? AND room IN ({marks(codes)})"
    return {room for (room,) in sql.execute(query, (player_id, *codes)).fetchall()}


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
        if (ended and time_ms is None) or _missed_a_day(sql, earlier, later):
            break
        days, later = days + ended, earlier
    return days


def _missed_a_day(sql: Sql, earlier: date, later: date) -> bool:
    """Whether a day lies between these two. One that a wrong clock passed over does not count."""
    if later - earlier <= timedelta(1):
        return False
    from_ms, to_ms = ((day - date(1970, 1, 1)).days * DAY_MS for day in (earlier, later))
    return meta.calendar(sql, to_ms).saw_a_whole_day(from_ms + DAY_MS, to_ms)


def set_listed(sql: Sql, player_id: str, day: str, listed: bool) -> bool:
    query = "UPDATE dailies SET listed = ? WHERE player = ? AND day = ? AND time_ms IS NOT NULL"
    return sql.execute(query, (int(listed), player_id, day)).rowcount > 0
