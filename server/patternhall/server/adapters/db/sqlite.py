"""SQLite in the data folder: its lock, its settings and its migrations."""

import fcntl
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import IO

from patternhall.server.adapters.db import checkpoints
from patternhall.server.adapters.db.backups import Backups
from patternhall.server.adapters.db.migrating import migrating
from patternhall.server.adapters.db.sqlite_copy import CannotCopy
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.base import logs
from patternhall.server.config.load import data_folder
from patternhall.server.config.settings import OFF, Settings
from patternhall.server.store.interface import Change, Sql, commit_group, insert_alone, run_changes

FILE_NAME = "patternhall.sqlite3"
OLDEST = (3, 34)
"""Debian 11's."""
MIGRATIONS = sorted(
    files("patternhall.server.store").joinpath("migrations", "sqlite").iterdir(),
    key=lambda script: script.name,
)


def backups_of(settings: Settings) -> Backups | None:
    """The backups of a server's database, unless it makes none."""
    if settings.database or settings.backups == OFF:
        return None
    data = data_folder(settings.data)
    folder = Path(settings.backups).expanduser() if settings.backups else data / "backups"
    return Backups(data / FILE_NAME, folder)


def lock_folder(folder: Path) -> IO[bytes]:
    """Make the folder and take it. The lock lasts until the file is closed or the process dies."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("ab")
    except OSError as problem:
        raise CannotStart(f"cannot use the data folder {folder}: {problem.strerror}") from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        lock.close()
        raise CannotStart(
            f"another server is using the data folder {folder}: stop it, or choose another --data"
        ) from None
    return lock


def migrate(connection: sqlite3.Connection, where: object) -> None:
    """Run the migrations that the database lacks.

    Each script and its new version number land together or not at all.
    """
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    with migrating(version, len(MIGRATIONS), where):
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            text = script.read_text("utf-8")
            connection.executescript(f"BEGIN;\n{text}\nPRAGMA user_version = {number};\nCOMMIT;")


def _back_up_if_old(connection: sqlite3.Connection, backups: Backups) -> None:
    """Make a backup before a migration, since the last release cannot open what that leaves."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if 0 < version < len(MIGRATIONS):
        logs.info("backing up before the migration", folder=backups.folder)
        try:
            backups.make(f"format-{version}")
        except (CannotCopy, OSError) as problem:
            raise CannotStart(
                f"no backup could be made, so the database was not upgraded: {problem}; "
                "fix that, or set `backups` to another folder or to off"
            ) from None


class Sqlite:
    """A `Database` on SQLite. The caller holds the folder's lock."""

    def __init__(self, folder: Path, backups: Backups | None = None) -> None:
        if sqlite3.sqlite_version_info < OLDEST:
            raise CannotStart(
                f"Patternhall needs SQLite {OLDEST[0]}.{OLDEST[1]} or later, and this Python has "
                f"{sqlite3.sqlite_version}: use a newer Python or system"
            )
        self.path = folder / FILE_NAME
        self.checkpoints = checkpoints.Checkpoints(self.path, self.connect)
        try:
            self.path.touch(0o600)
            with closing(self.connect()) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
                if backups:
                    _back_up_if_old(connection, backups)
                migrate(connection, self.path)
                # What the start reads. A check of the whole file would take minutes on a big one.
                connection.execute("SELECT * FROM meta").fetchall()
                connection.execute("SELECT code FROM rooms WHERE awake = 1").fetchall()
        except (sqlite3.Error, OSError) as problem:
            raise CannotStart(f"cannot open the database {self.path}: {problem}") from None

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=2, isolation_level=None, cached_statements=512
        )
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync stops at the cache.
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        connection.execute(f"PRAGMA journal_size_limit = {checkpoints.LOG_BYTES}")
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("PRAGMA cache_size = -8000")
        return connection

    def is_outage(self, problem: object) -> bool:
        """Whether an error is an outage.

        The driver has one class for a full disk and for a query that is wrong.
        """
        return isinstance(problem, sqlite3.OperationalError) and (
            getattr(problem, "sqlite_errorcode", None) != sqlite3.SQLITE_ERROR
        )

    def commit(self, sql: Sql, changes: Sequence[Change]) -> list[object]:
        return commit_group(partial(self._commit, sql), changes, self.is_outage)

    def _commit(self, sql: Sql, changes: Sequence[Change]) -> list[object]:
        assert isinstance(sql, sqlite3.Connection)
        with self.checkpoints.committing(sql):
            if insert_alone(sql, changes):
                return [None] * len(changes)
            sql.execute("BEGIN IMMEDIATE")
            try:
                outcomes = run_changes(sql, changes, self.is_outage)
                sql.execute("COMMIT")
            finally:
                sql.rollback()  # Does nothing after a commit.
            return outcomes

    def keeps(self, sql: Sql) -> bool:
        # Closing and reopening on a full disk could fail to make the WAL's index, and end reads.
        return True

    def finish(self) -> None:
        """Leave one whole file. The last connection to close removes the write-ahead log."""
        if copying := self.checkpoints.thread:
            copying.join()
        with suppress(sqlite3.Error), closing(self.connect()) as connection:
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")


def vacuum(file: Path) -> None:
    """Give the pages of deleted rows back to the disk. Raises sqlite3.Error."""
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        # The system's own folder for temporary files may be read-only, or small and in memory.
        beside = str(file.parent.resolve()).replace("'", "''")
        connection.execute(f"PRAGMA temp_store_directory = '{beside}'")
        try:
            connection.execute("VACUUM")
        finally:
            connection.execute("PRAGMA temp_store_directory = ''")  # It holds for the process.
