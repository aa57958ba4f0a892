"""The database in memory. For a cluster, SQLite stands in for PostgreSQL.

It gets what PostgreSQL's schema has besides (leases, owners and the fence), and the few statements
that only PostgreSQL understands are translated. Transactions never overlap, so locks do nothing.
"""

import json
import re
import sqlite3
from functools import cache

from patternhall.protocol.errors import unavailable
from patternhall.server.store.interface import run_changes
from patternhall.server.store.locks import SharedSql
from tests.support.fakes import memory_database

FENCED = "only the node that owns a room may add to its log"
CLUSTER_SCHEMA = f"""
PRAGMA foreign_keys = ON;
CREATE TABLE nodes (
    id TEXT PRIMARY KEY, expires REAL NOT NULL, takes_rooms INTEGER NOT NULL, version TEXT NOT NULL
);
ALTER TABLE rooms ADD COLUMN owner TEXT REFERENCES nodes ON DELETE SET NULL;
CREATE TABLE sessions (server TEXT PRIMARY KEY, application_name TEXT, backend_start REAL);
CREATE TRIGGER first_owner AFTER INSERT ON rooms BEGIN
    UPDATE rooms SET owner = this_node() WHERE number = new.number;
END;
CREATE TRIGGER seeker_has_node BEFORE INSERT ON seekers
WHEN new.node NOT IN (SELECT id FROM nodes) BEGIN
    SELECT RAISE(ABORT, 'FOREIGN KEY constraint failed');
END;
CREATE TRIGGER seeker_moves_to_node BEFORE UPDATE OF node ON seekers
WHEN new.node IS NOT NULL AND new.node NOT IN (SELECT id FROM nodes) BEGIN
    SELECT RAISE(ABORT, 'FOREIGN KEY constraint failed');
END;
CREATE TRIGGER seeker_loses_node AFTER DELETE ON nodes BEGIN
    UPDATE seekers SET node = NULL WHERE node = old.id;
END;
CREATE TRIGGER fence BEFORE INSERT ON log_rows
WHEN NOT EXISTS (SELECT 1 FROM rooms WHERE number = new.room_number AND owner = this_node()) BEGIN
    SELECT RAISE(ABORT, '{FENCED}');
END;
"""
TRANSLATIONS = (
    (r"SELECT pg_(terminate_backend|advisory_xact_lock).*", "SELECT ?"),
    (
        r"rooms, LATERAL \(.*\) AS kept WHERE",
        "rooms JOIN log_rows ON room_number = number "
        "WHERE (seq <= skip_after OR seq >= skip_before) AND",
    ),
    (r" FOR UPDATE( SKIP LOCKED)?", ""),
    (r"= ANY\(\?\)", "IN (SELECT value FROM json_each(?))"),
    (r"= ANY\(ARRAY\((.*)\)\)", r"IN (\1)"),
    (r" \* interval '1 s'", ""),
    (r"'-infinity'", "0"),
    (r"SELECT FROM", "SELECT 1 FROM"),
    (
        r"SELECT set_config\('application_name'.*",
        "INSERT INTO sessions VALUES (this_server(), ?, now()) "
        "ON CONFLICT DO UPDATE SET application_name = excluded.application_name",
    ),
    (r"pg_stat_activity", "sessions"),
    (r"pid = pg_backend_pid\(\)", "server = this_server()"),
    (r"::text", ""),
)


class Database:
    """Stands in for one server's `Sql`."""

    def __init__(self):
        self.sqlite = memory_database()
        self.execute, self.close = self.sqlite.execute, self.sqlite.close

    def commit(self, group, node):
        """Gives each change's outcome."""
        self.execute("BEGIN")
        outcomes = run_changes(self, group)
        self.execute("COMMIT")
        return outcomes


class Fenced(Exception):
    """The fence has refused a whole group."""


class ClusterDatabase(SharedSql):
    """Stands in for the `Sql` of all the nodes. Leases run on the fake clock."""

    def __init__(self, clock):
        self.sqlite = memory_database()
        self.close = self.sqlite.close
        self._node = None
        self.server = None
        """The name of the one whose lease connection is in use."""
        self.sqlite.create_function("this_server", 0, lambda: self.server)
        self.sqlite.create_function("now", 0, clock.now)
        self.sqlite.create_function("this_node", 0, lambda: self._node)
        self.sqlite.executescript(CLUSTER_SCHEMA)

    def execute(self, query, values=()):
        if list in map(type, values):
            values = [json.dumps(value) if type(value) is list else value for value in values]
        return self.sqlite.execute(_translate(query), values)

    def disconnect(self, server):
        self.sqlite.execute("DELETE FROM sessions WHERE server = ?", (server,))

    def commit(self, group, node):
        """Gives each change's outcome, or None if the group fails as a whole. Raises Fenced."""
        self._node, self.writing = node, True
        self.sqlite.execute("BEGIN")
        try:
            outcomes = run_changes(self, group)
        except sqlite3.IntegrityError as problem:
            self.sqlite.execute("ROLLBACK")
            if str(problem) == FENCED:
                raise Fenced from None
            return None
        finally:
            self.writing = False
        self.sqlite.execute("COMMIT")
        return [unavailable() if _lost_lease(outcome) else outcome for outcome in outcomes]


def _lost_lease(outcome):
    """Tells whether a failure spoils only its own change, as in the PostgreSQL adapter."""
    causes = FENCED, "FOREIGN KEY constraint failed"
    return isinstance(outcome, sqlite3.IntegrityError) and str(outcome) in causes


@cache
def _translate(query):
    for pattern, replacement in TRANSLATIONS:
        query = re.sub(pattern, replacement, query)
    return query
