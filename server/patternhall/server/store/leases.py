"""Nodes, their leases, and which of them owns each room. PostgreSQL only.

Leases run on the database's clock, so the nodes' clocks need not agree.
"""

from collections.abc import Sequence
from typing import NamedTuple

from patternhall.server.base.release import VERSION
from patternhall.server.store.interface import Sql

APPLICATION = "patternhall "
"""A node's connections are named by this and its id."""
FRESH_SHARE = 0.4
"""A lease with more than this much left was renewed lately."""


class NodeList(NamedTuple):
    takes_rooms: dict[str, bool]
    """By the id of each node whose lease is running."""
    any_expired: bool
    any_orphans: bool
    """Whether a room with things to do has no owner."""


def other_version(sql: Sql) -> str | None:
    """The version of a running lease that is not this one. It reads tables of any format."""
    if sql.execute("SELECT to_regclass('nodes')").fetchone()[0] is None:
        return None
    query = (
        "SELECT coalesce(to_jsonb(nodes) ->> 'version', '1.1.0 or earlier') FROM nodes "
        "WHERE expires > now()"
    )
    return next((version for version in _column(sql, query) if version != VERSION), None)


def now_ms(sql: Sql) -> int:
    """The database's own time."""
    return int(sql.execute("SELECT extract(epoch FROM now()) * 1000").fetchone()[0])


def enrol(sql: Sql, node: str, seconds: float, takes_rooms: bool) -> None:
    """Take a lease. The database refuses it beside one of another version, or a later format."""
    sql.execute(
        "INSERT INTO nodes (id, expires, takes_rooms, version) "
        "VALUES (?, now() + ? * interval '1 s', ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET expires = excluded.expires",
        (node, seconds, takes_rooms, VERSION),
    )


def renew(sql: Sql, node: str, seconds: float, takes_rooms: bool) -> None:
    """Extend a node's lease. A lease that has run out stays so."""
    sql.execute(
        "UPDATE nodes SET expires = now() + ? * interval '1 s', takes_rooms = ? "
        "WHERE id = ? AND expires > now()",
        (seconds, takes_rooms, node),
    )


def sign(sql: Sql, node: str) -> None:
    """Name this connection for a node, which shows the others that its process lives."""
    sql.execute("SELECT set_config('application_name', ?, false)", (APPLICATION + node,))


def expire_dead(sql: Sql, seconds: float) -> list[str]:
    """End the leases of nodes whose process has died, which closed all its connections.

    A living node also loses them when the database restarts or hangs. So this counts only a node
    that renewed its lease of this length lately, and since our own connection was made.
    """
    return _column(
        sql,
        "UPDATE nodes SET expires = '-infinity' WHERE expires > now() + ? * interval '1 s' "
        "AND expires - ? * interval '1 s' > "
        "(SELECT backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()) "
        "AND ?::text || id NOT IN "
        "(SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL) "
        "RETURNING id",
        seconds * FRESH_SHARE,
        seconds,
        APPLICATION,
    )


def expire(sql: Sql, node: str) -> None:
    sql.execute("UPDATE nodes SET expires = '-infinity' WHERE id = ?", (node,))


def list_nodes(sql: Sql) -> NodeList:
    rows = sql.execute(
        "SELECT id, takes_rooms, expires > now(), "
        "EXISTS (SELECT FROM rooms WHERE awake = 1 AND owner IS NULL) FROM nodes"
    ).fetchall()
    running = {node: takes_rooms for node, takes_rooms, runs, _ in rows if runs}
    return NodeList(running, len(running) < len(rows), any(row[3] for row in rows))


def evict(sql: Sql) -> list[str]:
    """Free the rooms of every node whose lease has run out, and name those nodes."""
    # A node that froze in the middle of a transaction still holds locks.
    sql.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE usename = current_user AND xact_start IS NOT NULL AND pid <> pg_backend_pid() "
        "AND application_name IN (SELECT ?::text || id FROM nodes WHERE expires <= now())",
        (APPLICATION,),
    )
    return _column(sql, "DELETE FROM nodes WHERE expires <= now() RETURNING id")


def owners(sql: Sql, codes: Sequence[str]) -> dict[str, str | None]:
    """The owner of each room. Rooms that do not exist are missing."""
    rows = sql.execute("SELECT code, owner FROM rooms WHERE code = ANY(?)", (list(codes),))
    return dict(rows.fetchall())


def claim(sql: Sql, node: str, codes: Sequence[str]) -> list[str]:
    """Claim rooms for a node, and give those that are now its own."""
    return _take(sql, node, "code = ANY(?) AND coalesce(owner, ?) = ?", list(codes), node, node)


def adopt(sql: Sql, node: str, most: int) -> list[str]:
    return _take(sql, node, "awake = 1 AND owner IS NULL LIMIT ?", most)


def release(sql: Sql, node: str, codes: Sequence[str]) -> None:
    query = "UPDATE rooms SET owner = NULL WHERE code = ANY(?) AND owner = ?"
    sql.execute(query, (list(codes), node))


def lock_unowned(sql: Sql, codes: Sequence[str]) -> list[str]:
    """Lock and give the rooms that no node has, or can claim before this transaction ends."""
    query = "SELECT code FROM rooms WHERE code = ANY(?) AND owner IS NULL FOR UPDATE SKIP LOCKED"
    return _column(sql, query, list(codes))


def _take(sql: Sql, node: str, which: str, *values: object) -> list[str]:
    query = (
        "UPDATE rooms SET owner = ? WHERE code = ANY(ARRAY("
        f"SELECT code FROM rooms WHERE {which} FOR UPDATE SKIP LOCKED)) RETURNING code"
    )
    return _column(sql, query, node, *values)


def _column(sql: Sql, query: str, *values: object) -> list[str]:
    return [value for (value,) in sql.execute(query, values).fetchall()]
