"""Copying a SQLite database into PostgreSQL, all of it or nothing."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg

from patternhall.server.adapters.db.postgres import Connection, Postgres, one_line
from patternhall.server.adapters.db.postgres_leases import connect_as_user
from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.adapters.db.threaded_store import CannotStart

TABLES = (
    "meta",
    "players",
    "tokens",
    "recovery_codes",
    "passkeys",
    "bans",
    "rooms",
    "log",
    "members",
    "offers",
    "ratings",
    "dailies",
    "news",
    "push_subscriptions",
    "push_marks",
    "tournaments",
    "tournament_members",
    "tournament_rounds",
    "admissions",
    "blocks",
    "moderators",
    "reports",
    "reported",
    "name_parts",
    "audit_log",
)


def import_folder(folder: Path, url: str) -> dict[str, int]:
    """Copy a data folder into PostgreSQL, and give the number of rows by table.

    The caller holds the folder's lock. Raises CannotStart.
    """
    source, target = Sqlite(folder), Postgres(url)
    try:
        sql = connect_as_user(target, alone=True)
        if sql is None:
            raise CannotStart(f"a server is using the database {target.where}: stop it first")
        with closing(sql), closing(source.connect()) as original:
            sql.take_all_the_time()
            with sql.transaction():
                return _copy_all(original, sql, target.where)
    except sqlite3.Error as problem:
        raise CannotStart(f"cannot read {source.path}: {problem}; nothing was copied") from None
    except psycopg.Error as problem:
        raise CannotStart(f"cannot copy into {target.where}: {one_line(problem)}") from None


def _copy_all(original: sqlite3.Connection, sql: Connection, where: str) -> dict[str, int]:
    listed = sql.execute(
        "SELECT table_name::text, array_agg(column_name::text) FROM information_schema.columns "
        "WHERE table_schema = current_schema() AND table_name = ANY(?) AND column_name <> 'owner' "
        "GROUP BY table_name ORDER BY table_name",
        (list(TABLES),),
    )
    tables = dict(listed.fetchall())
    for table in tables:
        # A server that was only tried out has left a Daily secret, which the old one replaces.
        if table != "meta" and sql.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():
            raise CannotStart(f"the database {where} has {table} already: give an empty one")
    sql.execute("DELETE FROM meta")
    sql.execute("ALTER TABLE log DISABLE TRIGGER fence")
    counts = {table: _copy(original, sql, table, ", ".join(tables[table])) for table in tables}
    sql.execute("ALTER TABLE log ENABLE TRIGGER fence")
    return counts


def _copy(original: sqlite3.Connection, sql: Connection, table: str, columns: str) -> int:
    rows = original.execute(f"SELECT {columns} FROM {table}")
    cursor = sql.driver.cursor()
    with cursor.copy(f"COPY {table} ({columns}) FROM STDIN".encode()) as copy:
        for row in rows:
            copy.write_row(row)
    copied = cursor.rowcount
    sql.execute(f"ANALYZE {table}")
    return copied
