"""Removing what has outlived its time, a little at a time.

Candidates are found by a read. The write checks only those again, so it costs by what it deletes.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

from patternhall.server.store import leases, players, rooms
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import has_rivals, lock

BATCH = 50
"""Small enough that live commits barely wait behind one."""
READ_AT_ONCE = 500

_ROOM = (
    "code, finished_ms, skip_after, opened_ms, summary, "
    "(SELECT wall_ms FROM log WHERE room = code ORDER BY seq DESC LIMIT 1), "
    "EXISTS (SELECT 1 FROM members JOIN players ON id = player WHERE room = code AND bot = 0)"
)
_FORSAKEN = (
    "rooms.finished_ms IS NOT NULL AND NOT EXISTS "
    "(SELECT 1 FROM members AS other JOIN players ON id = other.player WHERE other.room = code)"
)
"""Of a row of `rooms`: it is over, and all its players have been deleted."""
_UNUSED = (
    "seen_ms < ? "
    + "".join(
        f"AND NOT EXISTS (SELECT 1 FROM {table} WHERE player = id) "
        for table in ("members", "tournament_members", "moderators", "ratings", "dailies", "offers")
    )
    + "AND NOT EXISTS (SELECT 1 FROM reports WHERE reporter = id) "
    "AND (seen_ms < ? OR NOT EXISTS (SELECT 1 FROM recovery_codes WHERE player = players.id) "
    "AND NOT EXISTS (SELECT 1 FROM passkeys WHERE player = players.id))"
)
"""Of a row of `players`, given `Unseen`: nothing is a reason to keep it."""

Cursor = tuple[int, str]
"""A place among rooms or players, in the order of their age."""
START: Cursor = 0, ""


class Unseen(NamedTuple):
    """Since when a player who owns nothing must have been away to be deleted. 0 is never."""

    guest_ms: int
    way_back_ms: int
    """For one with a recovery code or a passkey."""


class Untouched(NamedTuple):
    """Since when each kind of room must have been left alone to be deleted. 0 is never."""

    never_started_ms: int
    no_person_ms: int
    record_ms: int
    saved_game_ms: int


class _Room(NamedTuple):
    code: str
    finished_ms: int | None
    started_seq: int
    """Right only once it has finished."""
    opened_ms: int
    summary: bytes
    changed_ms: int | None
    has_person: bool

    def outlived(self, untouched: Untouched) -> bool:
        if self.finished_ms is None:
            started = rooms.decode_summary(self.summary).status != "waiting"
            last_ms, kept_ms = max(self.changed_ms or 0, self.opened_ms), untouched.saved_game_ms
        else:
            started, last_ms, kept_ms = self.started_seq > 0, self.finished_ms, untouched.record_ms
        return (
            last_ms < kept_ms
            or (not started and last_ms < untouched.never_started_ms)
            or (not self.has_person and last_ms < untouched.no_person_ms)
        )


def old_rooms(
    sql: Sql, after: Cursor, before_ms: int, finished: bool, untouched: Untouched
) -> tuple[list[str], Cursor | None]:
    """Find the outlived among the next finished or unfinished rooms, and where to go on from.

    None if there is no next room.
    """
    age, only = ("finished_ms", "") if finished else ("created_ms", "finished_ms IS NULL AND")
    rows = sql.execute(
        f"SELECT {age}, {_ROOM} FROM rooms WHERE {only} {age} >= ? AND {age} < ? "
        f"AND ({age}, code) > (?, ?) ORDER BY {age}, code LIMIT ?",
        (after[0], before_ms, *after, READ_AT_ONCE),
    ).fetchall()
    old = [row[1] for row in rows if _Room._make(row[1:]).outlived(untouched)]
    return old, rows[-1][:2] if rows else None


def unused_guests(
    sql: Sql, after: Cursor, before_ms: int, unseen: Unseen
) -> tuple[list[str], Cursor | None]:
    """Find the unused guests among the next players, and where to go on from.

    None if there is no next player.
    """
    rows = sql.execute(
        f"SELECT seen_ms, id, {_UNUSED} FROM players WHERE (seen_ms, id) > (?, ?) AND seen_ms < ? "
        "ORDER BY seen_ms, id LIMIT ?",
        (*unseen, *after, before_ms, READ_AT_ONCE),
    ).fetchall()
    return [player_id for _, player_id, unused in rows if unused], rows[-1][:2] if rows else None


def renew(sql: Sql, codes: Sequence[str], wall_ms: int) -> None:
    """Note that these rooms were opened. It matters only to those that are saved games."""
    for start in range(0, len(codes), READ_AT_ONCE):
        some = codes[start : start + READ_AT_ONCE]
        sql.execute(
            f"UPDATE rooms SET opened_ms = ? WHERE code IN ({marks(some)}) "
            "AND awake = 0 AND finished_ms IS NULL",
            (wall_ms, *some),
        )


def delete_rooms(sql: Sql, codes: Sequence[str], untouched: Untouched) -> tuple[int, list[str]]:
    """Delete those of the rooms that are still outlived, and in no node's memory.

    Gives their number, and their players, with those to whom they offered a seat.
    """
    lock(sql, "pruning")
    if has_rivals(sql):
        codes = leases.lock_unowned(sql, codes)
    if not codes:
        return 0, []
    rows = sql.execute(f"SELECT {_ROOM} FROM rooms WHERE code IN ({marks(codes)})", codes)
    codes = [room.code for room in map(_Room._make, rows.fetchall()) if room.outlived(untouched)]
    members = []
    for code in codes:
        members += _column(sql, "SELECT player FROM members WHERE room = ?", code)
        members += _column(sql, "SELECT player FROM offers WHERE room = ?", code)
        _delete_room(sql, code)
    return len(codes), members


def rooms_of_the_deleted(sql: Sql, player_id: str, limit: int) -> list[str]:
    """Find a deleted player's finished rooms whose other players have been deleted too."""
    query = f"SELECT code FROM members JOIN rooms ON code = room WHERE player = ? AND {_FORSAKEN}"
    return _column(sql, f"{query} LIMIT ?", player_id, limit)


def delete_forsaken(sql: Sql, codes: Sequence[str], held: Container[str]) -> list[str]:
    """Delete those of the rooms that are over, and that no player or tournament needs.

    Gives the ones that must wait, because they are `held` in memory here or on another node.
    """
    lock(sql, "pruning")
    query = f"SELECT code, summary FROM rooms WHERE code IN ({marks(codes)}) AND {_FORSAKEN}"
    rows = sql.execute(query, codes).fetchall()
    forsaken = [code for code, summary in rows if not rooms.decode_summary(summary).tournament]
    free = [code for code in forsaken if code not in held]
    if has_rivals(sql):
        free = leases.lock_unowned(sql, free)
    for code in free:
        _delete_room(sql, code)
    return [code for code in forsaken if code not in free]


def delete_guests(sql: Sql, player_ids: Sequence[str], unseen: Unseen) -> int:
    """Delete those of the guests who are still unseen and unused."""
    lock(sql, "pruning")
    query = f"SELECT id FROM players WHERE id IN ({marks(player_ids)}) AND {_UNUSED}"
    unused = _column(sql, query, *player_ids, *unseen)
    for player_id in unused:
        players.delete(sql, player_id)
    return len(unused)


def _delete_room(sql: Sql, code: str) -> None:
    for table in ("log", "members", "offers"):
        sql.execute(f"DELETE FROM {table} WHERE room = ?", (code,))
    sql.execute("DELETE FROM rooms WHERE code = ?", (code,))


def _column(sql: Sql, query: str, *values: object) -> list[str]:
    return [value for (value,) in sql.execute(query, values).fetchall()]
