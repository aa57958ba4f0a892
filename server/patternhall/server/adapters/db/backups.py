"""The folder of a server's own backups: what they are called, how many stay, and the room for them.

A name such as `1f3a9c02-0007-2030-01-31-daily.sqlite3` begins with a mark of its database. So a
server that is started on an empty data folder never deletes the backups of the real one. The number
gives their order, which a wrong clock cannot upset.
"""

import hashlib
import re
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from patternhall.server.adapters.db.sqlite_copy import (
    UNFINISHED,
    CannotCopy,
    copy_database,
    open_to_read,
)
from patternhall.server.base import logs
from patternhall.server.base.clock import utc_day

DAILY = "daily"
KEEP_DAILY = 7
KEEP_UPGRADES = 2
SPARE_BYTES = 1 << 30
"""What backups leave free, or a fifth of a disk that is smaller than five times this."""
_NAME = re.compile(r"\w{8}-(\d+)-[\d-]{10}-(daily|format-\d+)\.sqlite3")


class Backup(NamedTuple):
    number: int
    kind: str
    """`daily`, or `format-N` for one made before a migration from that format."""
    path: Path


class Backups:
    """The backups of one database. Methods wait for the disk, and raise CannotCopy or OSError."""

    def __init__(self, database: Path, folder: Path) -> None:
        self._database, self.folder = database, folder

    def stored(self) -> list[Backup]:
        """List the backups, oldest first."""
        return sorted(
            Backup(int(name[1]), name[2], path)
            for path in self.folder.glob(f"{self._mark()}-*")
            if (name := _NAME.fullmatch(path.name))
        )

    def make(self, kind: str = DAILY, give_up: Callable[[], bool] = lambda: False) -> None:
        """Make a backup, and then delete those that it replaces."""
        began, mark = time.monotonic(), self._mark()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for left_by_a_crash in self.folder.glob(f"{mark}-*{UNFINISHED}*"):
            left_by_a_crash.unlink()
        if not self.make_room(size := self._size()):
            raise CannotCopy(f"{self.folder} has no room to spare for {size / 1e6:,.1f} MB more")
        number = max((backup.number for backup in self.stored()), default=0) + 1
        day = utc_day(time.time_ns() // 1_000_000)
        target = self.folder / f"{mark}-{number:04}-{day}-{kind}.sqlite3"
        copy_database(self._database, target, lambda: give_up() or not self._has_room(0))
        logs.info("backup made", file=target, seconds=round(time.monotonic() - began, 1))
        self._delete_surplus()

    def make_room(self, size: int) -> bool:
        """Delete the oldest backups until this many bytes fit. The newest always stays."""
        for backup in [] if self._has_room(size) else self.stored()[:-1]:
            backup.path.unlink()
            logs.warning("backup deleted to make room", file=backup.path)
            if self._has_room(size):
                break
        return self._has_room(size)

    def _has_room(self, size: int) -> bool:
        disk = shutil.disk_usage(self.folder)
        return disk.free - size >= min(SPARE_BYTES, disk.total // 5)

    def _delete_surplus(self) -> None:
        stored = self.stored()
        daily = [backup for backup in stored if backup.kind == DAILY]
        # One for each format, so that a migration which fails at every start pushes none out.
        upgrades = {backup.kind: backup for backup in stored if backup.kind != DAILY}
        for backup in {*stored} - {
            *daily[-KEEP_DAILY:],
            *sorted(upgrades.values())[-KEEP_UPGRADES:],
        }:
            backup.path.unlink()

    def _mark(self) -> str:
        secret = self._read("SELECT max(value) FROM meta WHERE name = 'daily_secret'")
        return hashlib.sha256(f"backups of {secret}".encode()).hexdigest()[:8]

    def _size(self) -> int:
        query = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return int(self._read(query))

    def _read(self, query: str) -> str:
        try:
            with closing(open_to_read(self._database)) as sql:
                return str(sql.execute(query).fetchone()[0])
        except sqlite3.Error as problem:
            raise CannotCopy(f"cannot read {self._database}: {problem}") from None
