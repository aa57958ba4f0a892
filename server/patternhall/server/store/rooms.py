"""Rooms in the store: reading a log, and the index that is kept beside the logs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from patternhall.engine.mode import Result
from patternhall.protocol.values import Options, Status
from patternhall.server.base.release import VERSION
from patternhall.server.config.settings import LIFTED, Settings
from patternhall.server.limits.rates import over_limit
from patternhall.server.store import players
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock
from patternhall.server.store.occupant import Occupant

MAX_LISTED = 1000
TIMES_PER_UPDATE = 256
QUOTA_RETRY_SECONDS = 60


class Summary(Struct, frozen=True, omit_defaults=True):
    """Enough of a room to list it without reading its log."""

    game: str
    mode: str
    options: Options
    status: Status
    seats: tuple[Occupant | None, ...]
    assisted: bool
    result: Result | None
    tournament: str | None = None
    slow: bool = False
    """While it waits: its game will have no clock."""
    lasts_ms: int | None = None
    """While it waits: how long after its creation it closes, whoever is there."""
    unrated: str | None = None
    """Why it is not rated, though it was meant to be."""
    unreadable_by: str | None = None
    """The version that could not read its log. Any other may, so it tries afresh."""

    @property
    def written_off(self) -> bool:
        """Whether it cannot be played on, though it has not ended."""
        return self.unreadable_by == VERSION


class PastRoom(NamedTuple):
    room: str
    seat: int
    finished_ms: int
    rating_change: int | None
    summary: Summary


LogRow = tuple[int, int, bytes]
"""seq, wall_ms, body."""

decode_summary = msgspec.msgpack.Decoder(Summary).decode


def read_log(sql: Sql, code: str, whole: bool = False) -> list[LogRow]:
    """Read a room's log, which is empty if there is no such room.

    Unless `whole`, what a checkpoint replaces is left out.
    """
    room = sql.execute("SELECT skip_after, skip_before FROM rooms WHERE code = ?", (code,))
    skip = room.fetchone()
    if skip is None:
        return []
    select = "SELECT seq, wall_ms, body FROM log WHERE room = ?"
    if whole or not skip[1]:
        rows = sql.execute(f"{select} ORDER BY seq", (code,))
    else:
        query = f"{select} AND seq <= ? UNION ALL {select} AND seq >= ? ORDER BY seq"
        rows = sql.execute(query, (code, skip[0], code, skip[1]))
    return rows.fetchall()


def read_span(sql: Sql, code: str, first: int, last: int) -> list[LogRow]:
    query = "SELECT seq, wall_ms, body FROM log WHERE room = ? AND seq BETWEEN ? AND ? ORDER BY seq"
    return sql.execute(query, (code, first, last)).fetchall()


def log_length(sql: Sql, code: str) -> tuple[int, int]:
    """How many rows the room has, and how many of them loading it reads."""
    last, skipped = sql.execute(
        "SELECT (SELECT seq FROM log WHERE room = ? ORDER BY seq DESC LIMIT 1), "
        "skip_before - skip_after FROM rooms WHERE code = ?",
        (code, code),
    ).fetchone()
    return last + 1, last + 1 - max(0, skipped - 1)


def existing(sql: Sql, codes: Sequence[str]) -> set[str]:
    rows = sql.execute(f"SELECT code FROM rooms WHERE code IN ({marks(codes)})", codes)
    return {code for (code,) in rows.fetchall()}


def running(sql: Sql, codes: Collection[str]) -> set[str]:
    """Those of the rooms that have not ended, and still can."""
    if not codes:
        return set()
    rows = sql.execute(
        f"SELECT code, summary FROM rooms WHERE code IN ({marks(codes)}) AND finished_ms IS NULL",
        list(codes),
    )
    return {code for code, summary in rows.fetchall() if not decode_summary(summary).written_off}


def awake(sql: Sql) -> list[str]:
    """List the rooms that are awake.

    They come by age, since rooms of one age have their rows on the same pages.
    """
    rows = sql.execute("SELECT code FROM rooms WHERE awake = 1 ORDER BY created_ms")
    return [code for (code,) in rows.fetchall()]


def slow_waiting(sql: Sql, limit: int) -> list[tuple[str, int]]:
    """The oldest slow rooms that have not started, each with the time of its creation."""
    query = "SELECT code, created_ms FROM rooms WHERE slow_waiting = 1 ORDER BY created_ms LIMIT ?"
    return sql.execute(query, (limit,)).fetchall()


def by_creation_key(sql: Sql, key: str) -> str | None:
    lock(sql, key)
    row = sql.execute("SELECT code FROM rooms WHERE creation_key = ?", (key,)).fetchone()
    return str(row[0]) if row else None


def exists(sql: Sql, code: str) -> bool:
    return sql.execute("SELECT 1 FROM rooms WHERE code = ?", (code,)).fetchone() is not None


def finished_ms(sql: Sql, code: str) -> int | None:
    row = sql.execute("SELECT finished_ms FROM rooms WHERE code = ?", (code,)).fetchone()
    return row[0] if row else None


def reached_ms(sql: Sql, code: str) -> int:
    return int(sql.execute("SELECT reached_ms FROM rooms WHERE code = ?", (code,)).fetchone()[0])


def set_reached(sql: Sql, times: Sequence[tuple[str, int]]) -> None:
    """Store the game times that rooms have reached, each given as a code and a time."""
    for start in range(0, len(times), TIMES_PER_UPDATE):
        some = times[start : start + TIMES_PER_UPDATE]
        places = ",".join(["(?,?)"] * len(some))
        sql.execute(
            f"UPDATE rooms SET reached_ms = run.column2 FROM (VALUES {places}) AS run "
            "WHERE code = run.column1 AND reached_ms < run.column2",
            [*chain.from_iterable(some)],
        )


def unfinished(sql: Sql, player_id: str) -> dict[str, Summary]:
    """The player's unfinished rooms, newest first."""
    rows = sql.execute(
        "SELECT code, summary FROM members JOIN rooms ON code = room "
        "WHERE player = ? AND members.finished_ms IS NULL ORDER BY created_ms DESC, code LIMIT ?",
        (player_id, MAX_LISTED),
    )
    summaries = {code: decode_summary(summary) for code, summary in rows.fetchall()}
    return {code: summary for code, summary in summaries.items() if not summary.written_off}


def history(sql: Sql, player_id: str, before: tuple[int, str], limit: int) -> list[PastRoom]:
    rows = sql.execute(
        "SELECT room, seat, members.finished_ms, rating_change, summary "
        "FROM members JOIN rooms ON code = room "
        "WHERE player = ? AND (members.finished_ms, room) < (?, ?) "
        "ORDER BY members.finished_ms DESC, room DESC LIMIT ?",
        (player_id, *before, limit),
    )
    return [PastRoom._make((*row[:4], decode_summary(row[4]))) for row in rows.fetchall()]


def names_in(sql: Sql, summaries: Iterable[Summary]) -> dict[str, str]:
    return players.names(sql, {who.id for room in summaries for who in room.seats if who})


def check_quota(sql: Sql, settings: Settings, player_id: str, with_ai: bool) -> None:
    """Raises Refusal if the player may not have one more room."""
    if settings.rooms_per_player == settings.ai_games_per_player == LIFTED:
        return
    lock(sql, player_id)
    rows = sql.execute(
        "SELECT has_ai, summary FROM members JOIN rooms ON code = room "
        "WHERE player = ? AND members.finished_ms IS NULL",
        (player_id,),
    )
    has_ai = [flag for flag, summary in rows.fetchall() if not decode_summary(summary).written_off]
    advice = "finish or resign one"
    if len(has_ai) >= settings.rooms_per_player:
        raise over_limit(settings, "rooms_per_player", advice, QUOTA_RETRY_SECONDS)
    if with_ai and sum(has_ai) >= settings.ai_games_per_player:
        raise over_limit(settings, "ai_games_per_player", advice, QUOTA_RETRY_SECONDS)


def add(
    sql: Sql,
    code: str,
    creation_key: str | None,
    wall_ms: int,
    awake: bool,
    has_ai: bool,
    summary: Summary,
) -> None:
    sql.execute(
        "INSERT INTO rooms (code, creation_key, created_ms, awake, has_ai, skip_after, "
        "skip_before, slow_waiting, summary) VALUES (?, ?, ?, ?, ?, 0, 0, ?, ?)",
        (code, creation_key, wall_ms, int(awake), int(has_ai), *_summary_columns(summary)),
    )


def update(
    sql: Sql,
    code: str,
    ended_ms: int | None,
    awake: bool,
    skipped: tuple[int, int],
    summary: Summary,
) -> None:
    """Update a room's row in the index. Loading skips the rows between the two of `skipped`."""
    sql.execute(
        "UPDATE rooms SET finished_ms = ?, awake = ?, skip_after = ?, skip_before = ?, "
        "slow_waiting = ?, summary = ? WHERE code = ?",
        (ended_ms, int(awake), *skipped, *_summary_columns(summary), code),
    )


def set_summary(sql: Sql, code: str, summary: Summary) -> None:
    query = "UPDATE rooms SET slow_waiting = ?, summary = ? WHERE code = ?"
    sql.execute(query, (*_summary_columns(summary), code))


def write_off(sql: Sql, code: str) -> list[str]:
    """Mark an unfinished room as unreadable. If that is news, give its players."""
    summary = summary_of(sql, code)
    if summary is None or summary.written_off or finished_ms(sql, code) is not None:
        return []
    set_summary(sql, code, replace(summary, unreadable_by=VERSION))
    query = (
        "SELECT player FROM members WHERE room = ? UNION SELECT player FROM offers WHERE room = ?"
    )
    return [player_id for (player_id,) in sql.execute(query, (code, code)).fetchall()]


def _summary_columns(summary: Summary) -> tuple[int, bytes]:
    return int(summary.slow), msgspec.msgpack.encode(summary)


def add_members(sql: Sql, code: str, seats: Mapping[str, int | None], ended_ms: int | None) -> None:
    for player_id, seat in seats.items():
        sql.execute(
            "INSERT INTO members (room, player, seat, finished_ms) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO NOTHING",  # From a former owner, whose log row is about to be refused.
            (code, player_id, seat, ended_ms),
        )


def remove_members(sql: Sql, code: str) -> None:
    sql.execute("DELETE FROM members WHERE room = ?", (code,))


def changed_ratings(sql: Sql, code: str) -> bool:
    query = "SELECT 1 FROM members WHERE room = ? AND rating_change IS NOT NULL"
    return bool(sql.execute(query, (code,)).fetchall())


def set_rating_change(sql: Sql, code: str, player_id: str, change: int) -> None:
    sql.execute(
        "UPDATE members SET rating_change = ? WHERE room = ? AND player = ?",
        (change, code, player_id),
    )


def summary_of(sql: Sql, code: str) -> Summary | None:
    row = sql.execute("SELECT summary FROM rooms WHERE code = ?", (code,)).fetchone()
    return decode_summary(row[0]) if row else None
