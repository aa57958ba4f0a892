"""Bans. A subject is a player's id, or an address or network as `network_key` spells it."""

from collections.abc import Collection

from patternhall.protocol.errors import Refusal
from patternhall.protocol.moderation import BanInForce
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time, utc_minute
from patternhall.server.base.networks import span_of
from patternhall.server.store import audit_log, web_push
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock

MAX_BANS = 10_000
IN_FORCE = "(until_ms IS NULL OR until_ms > ?)"


def add(sql: Sql, subject: str, reason: str, wall_ms: int, until_ms: int | None = None) -> None:
    """Store a ban, in place of any other of this subject. Raises Refusal."""
    lock(sql, subject)  # A game of theirs starts before the ban, or not at all.
    query = "SELECT count(*) FROM bans WHERE subject <> ?"
    if sql.execute(query, (subject,)).fetchone()[0] >= MAX_BANS:
        raise Refusal("illegal", f"there are {MAX_BANS} bans: lift some, or ban their network")
    first, last = span_of(subject) or (None, None)
    sql.execute(
        "INSERT INTO bans (subject, reason, since_ms, until_ms, first_address, last_address) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (subject) DO UPDATE SET reason = excluded.reason, "
        "since_ms = excluded.since_ms, until_ms = excluded.until_ms",
        (subject, reason, wall_ms, until_ms, first, last),
    )
    web_push.forget(sql, subject)


def remove(sql: Sql, subject: str) -> bool:
    """Lift a ban, and say whether there was one.

    An address leaves the log with its ban, so that it is stored nowhere else.
    """
    if span_of(subject):
        audit_log.forget_address(sql, subject)
    return sql.execute("DELETE FROM bans WHERE subject = ?", (subject,)).rowcount > 0


def among(sql: Sql, player_ids: Collection[str]) -> set[str]:
    """Those of the players who are banned."""
    if not player_ids:
        return set()
    query = f"SELECT subject FROM bans WHERE subject IN ({marks(player_ids)})"
    return {subject for (subject,) in sql.execute(query, list(player_ids)).fetchall()}


def in_force_among(sql: Sql, player_ids: Collection[str], wall_ms: int) -> set[str]:
    """Those of the players whose ban has not run out."""
    if not player_ids:
        return set()
    query = f"SELECT subject FROM bans WHERE {IN_FORCE} AND subject IN ({marks(player_ids)})"
    return {subject for (subject,) in sql.execute(query, (wall_ms, *player_ids)).fetchall()}


def first_end(sql: Sql) -> int | None:
    (end_ms,) = sql.execute("SELECT min(until_ms) FROM bans WHERE until_ms IS NOT NULL").fetchone()
    return None if end_ms is None else int(end_ms)


def remove_ended(sql: Sql, wall_ms: int) -> None:
    ended = sql.execute("SELECT subject FROM bans WHERE until_ms <= ? LIMIT 50", (wall_ms,))
    for (subject,) in ended.fetchall():
        # Another node may have renewed it since.
        query = "DELETE FROM bans WHERE subject = ? AND until_ms <= ?"
        if sql.execute(query, (subject, wall_ms)).rowcount and span_of(subject):
            audit_log.forget_address(sql, subject)


def in_force(sql: Sql, wall_ms: int, start: int = 0, limit: int = MAX_BANS) -> list[BanInForce]:
    rows = sql.execute(
        "SELECT subject, name, bot, reason, since_ms, until_ms FROM bans "
        f"LEFT JOIN players ON id = subject WHERE {IN_FORCE} "
        "ORDER BY coalesce(since_ms, 0) DESC, subject LIMIT ? OFFSET ?",
        (wall_ms, limit, start),
    )
    return [
        BanInForce(
            subject,
            None if name is None else Player(subject, name, bool(bot)),
            reason,
            since_ms and iso_time(since_ms),
            until_ms and iso_time(until_ms),
        )
        for subject, name, bot, reason, since_ms, until_ms in rows.fetchall()
    ]


def refuse_banned(sql: Sql, player_id: str, address: str, wall_ms: int) -> None:
    """Raise Refusal if the player or the address is banned.

    A network's ban spares moderators, or one slip could lock them all out.
    """
    select = f"SELECT subject, reason, until_ms FROM bans WHERE {IN_FORCE} AND"
    place = span.first if (span := span_of(address)) else ""
    found = sql.execute(
        f"{select} subject IN (?, ?) UNION {select} first_address <= ? AND last_address >= ?",
        (wall_ms, player_id, address, wall_ms, place, place),
    ).fetchall()
    if not found:
        return
    # Their own ban first, and otherwise the one that lasts longest.
    subject, reason, until_ms = max(found, key=lambda ban: (ban[0] == player_id, ban[2] or 2**62))
    spared = sql.execute("SELECT 1 FROM moderators WHERE player = ?", (player_id,)).fetchone()
    if subject == player_id or not spared:
        raise Refusal("forbidden", explain(subject, reason, until_ms))


def explain(subject: str, reason: str, until_ms: int | None) -> str:
    """Word a ban for those whom it shuts out."""
    what = "your network is blocked" if span_of(subject) else "the host has banned you"
    until = f" until {utc_minute(until_ms)}" if until_ms else ""
    return f"{what}{until}{': ' + reason if reason else ''}"
