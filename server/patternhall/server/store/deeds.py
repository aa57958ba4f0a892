"""The log of what moderators and the host have done. Each entry is a deed."""

from typing import NamedTuple

from patternhall.protocol.moderation import Deed
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

MAX_DEEDS = 100_000
FORMER_NETWORK = "a network"
"""Stands for an address whose ban is over."""


class Entry(NamedTuple):
    deed: str
    subject: str = ""
    detail: str = ""


def take_turn(sql: Sql) -> None:
    """Call first. Deeds then happen in the order of the log, a loss of the role among them."""
    lock(sql, "deeds")


def add(sql: Sql, actor_id: str | None, entry: Entry, wall_ms: int) -> None:
    (number,) = sql.execute("SELECT coalesce(max(number), 0) + 1 FROM deeds").fetchone()
    sql.execute(
        "INSERT INTO deeds (number, at_ms, actor, deed, subject, detail) VALUES (?, ?, ?, ?, ?, ?)",
        (number, wall_ms, actor_id, *entry),
    )
    sql.execute("DELETE FROM deeds WHERE number <= ?", (number - MAX_DEEDS,))


def latest(sql: Sql, start: int, limit: int, deleted_name: str) -> list[Deed]:
    rows = sql.execute(
        "SELECT at_ms, actor, doer.name, doer.bot, deed, subject, target.name, target.bot, detail "
        "FROM (SELECT * FROM deeds ORDER BY number DESC LIMIT ? OFFSET ?) AS page "
        "LEFT JOIN players AS doer ON doer.id = actor "
        "LEFT JOIN players AS target ON target.id = subject ORDER BY number DESC",
        (limit, start),
    ).fetchall()
    return [
        Deed(
            at=iso_time(at_ms),
            by=actor and Player(actor, actor_name or deleted_name, bool(actor_bot)),
            deed=deed,
            subject=subject,
            player=name and Player(subject, name, bool(bot)),
            detail=detail,
        )
        for at_ms, actor, actor_name, actor_bot, deed, subject, name, bot, detail in rows
    ]


def forget_player(sql: Sql, player_id: str) -> None:
    """The details may hold their names. That something was done, and by whom, stays."""
    sql.execute("UPDATE deeds SET detail = '' WHERE subject = ?", (player_id,))


def forget_address(sql: Sql, subject: str) -> None:
    sql.execute("UPDATE deeds SET subject = ? WHERE subject = ?", (FORMER_NETWORK, subject))


def forget_old(sql: Sql, before_ms: int) -> None:
    sql.execute("DELETE FROM deeds WHERE at_ms < ?", (before_ms,))
