"""What moderators have set: the pinned announcement, and the pause of new guests."""

from math import ceil

import msgspec
from msgspec import Struct

from patternhall.protocol.errors import Refusal
from patternhall.server.store.interface import Sql

RETRY_MS = 60_000
"""At most, since a pause may be lifted early."""


class Pinned(Struct, frozen=True):
    text: str
    until_ms: int | None


def pin(sql: Sql, text: str, until_ms: int | None) -> None:
    _set(sql, "pinned", msgspec.json.encode(Pinned(text, until_ms)).decode())


def pinned(sql: Sql, wall_ms: int) -> Pinned | None:
    if stored := _get(sql, "pinned"):
        found = msgspec.json.decode(stored, type=Pinned)
        if found.text and (found.until_ms is None or found.until_ms > wall_ms):
            return found
    return None


def pause_guests(sql: Sql, until_ms: int) -> None:
    _set(sql, "guests_paused_until_ms", str(until_ms))


def guests_paused_until(sql: Sql, wall_ms: int) -> int | None:
    until_ms = int(_get(sql, "guests_paused_until_ms") or 0)
    return until_ms if until_ms > wall_ms else None


def refuse_new_guest(sql: Sql, wall_ms: int) -> None:
    """Raise Refusal while new guests are paused.

    It is a `limit`, because every client knows to wait one out.
    """
    if until_ms := guests_paused_until(sql, wall_ms):
        left_ms = until_ms - wall_ms
        raise Refusal(
            "limit",
            f"the moderators have paused new guests: try again in {ceil(left_ms / 60_000)} min",
            retry_ms=min(left_ms, RETRY_MS),
            limit="new_players_per_hour",
            reason="The moderators have paused new guests.",
        )


def shift(sql: Sql, by_ms: int) -> None:
    if (found := pinned(sql, 0)) and found.until_ms:
        pin(sql, found.text, found.until_ms + by_ms)
    if until_ms := guests_paused_until(sql, 0):
        pause_guests(sql, until_ms + by_ms)


def _get(sql: Sql, name: str) -> str | None:
    row = sql.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else None


def _set(sql: Sql, name: str, value: str) -> None:
    sql.execute(
        "INSERT INTO meta (name, value) VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        (name, value),
    )
