"""The audit log: what moderators and the host have done."""

from typing import NamedTuple

from patternhall.protocol.moderation import AuditEntry
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

MAX_ENTRIES = 100_000
FORMER_NETWORK = "a network"
"""Stands for an address whose ban is over."""


class Entry(NamedTuple):
    operation: str
    subject: str = ""
    detail: str = ""


def take_turn(sql: Sql) -> None:
    """Lock the log, as the first step of an operation.

    Operations then happen in the order of the log, a loss of the role among them.
    """
    lock(sql, "audit_log")


def add(sql: Sql, actor_id: str | None, entry: Entry, wall_ms: int) -> None:
    (number,) = sql.execute("SELECT coalesce(max(number), 0) + 1 FROM audit_log").fetchone()
    sql.execute(
        "INSERT INTO audit_log (number, at_ms, actor, operation, subject, detail) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (number, wall_ms, actor_id, *entry),
    )
    sql.execute("DELETE FROM audit_log WHERE number <= ?", (number - MAX_ENTRIES,))


def latest(sql: Sql, start: int, limit: int, deleted_name: str) -> list[AuditEntry]:
    rows = sql.execute(
        "SELECT at_ms, actor, doer.name, doer.bot, operation, subject, "
        "target.name, target.bot, detail "
        "FROM (SELECT * FROM audit_log ORDER BY number DESC LIMIT ? OFFSET ?) AS page "
        "LEFT JOIN players AS doer ON doer.id = actor "
        "LEFT JOIN players AS target ON target.id = subject ORDER BY number DESC",
        (limit, start),
    ).fetchall()
    return [
        AuditEntry(
            at=iso_time(at_ms),
            by=actor and Player(actor, actor_name or deleted_name, bool(actor_bot)),
            operation=operation,
            subject=subject,
            player=name and Player(subject, name, bool(bot)),
            detail=detail,
        )
        for at_ms, actor, actor_name, actor_bot, operation, subject, name, bot, detail in rows
    ]


def forget_player(sql: Sql, player_id: str) -> None:
    """Erase the details of operations on a player, which may hold their names.

    That something was done, and by whom, stays.
    """
    sql.execute("UPDATE audit_log SET detail = '' WHERE subject = ?", (player_id,))


def forget_address(sql: Sql, subject: str) -> None:
    sql.execute("UPDATE audit_log SET subject = ? WHERE subject = ?", (FORMER_NETWORK, subject))


def forget_old(sql: Sql, before_ms: int) -> None:
    sql.execute("DELETE FROM audit_log WHERE at_ms < ?", (before_ms,))
