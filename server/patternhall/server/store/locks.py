"""Taking turns in a database that several nodes write to at once.

SQLite has one writer, so what its transaction has read stays true. In PostgreSQL, work that reads
and then writes must first lock what it is about.
"""

from patternhall.server.store.interface import Sql


class SharedSql:
    """Marks a connection to such a database."""

    writing = False
    """Whether a transaction is open. A plain read locks nothing."""


def has_rivals(sql: Sql) -> bool:
    return isinstance(sql, SharedSql) and sql.writing


def for_update(sql: Sql, skip_locked: bool = False) -> str:
    """The end of a SELECT that locks its rows."""
    if not has_rivals(sql):
        return ""
    return " FOR UPDATE SKIP LOCKED" if skip_locked else " FOR UPDATE"


def lock(sql: Sql, *subjects: str) -> None:
    """Lock these subjects until the transaction ends.

    A subject is any name: a player's id, a creation key.
    """
    if has_rivals(sql):
        for subject in sorted(subjects):
            sql.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", (subject,))


def lock_shared(sql: Sql, subject: str) -> None:
    """Keep others from `lock`ing this subject until the transaction ends."""
    if has_rivals(sql):
        sql.execute("SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))", (subject,))
