"""Copying SQLite's write-ahead log into the database, while commits go on.

Left to SQLite, the commit that fills the log does the copying, and every room waits for it. Here a
thread copies and syncs nearly all, and holds commits up only for what they added meanwhile. The
next commit then begins the log anew, and cuts its file back to LOG_BYTES. If a reader was in the
way, the file stays longer than that, and so we try again.

Before SQLite 3.51.3, a checkpoint that starts just as a commit begins the log anew can lose data.
That takes a log which is copied to its end. So the first pass starts only when a commit has added
to the log since the last checkpoint, and every other checkpoint shuts commits out.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, Thread

from patternhall.server.base import logs

LOG_BYTES = 48 << 20
"""The `journal_size_limit` of the connection that commits."""
LOOK_EVERY = 200
"""Changed rows, between looks at the log's size."""
_COPY = "PRAGMA wal_checkpoint(PASSIVE)"


class Checkpoints:
    def __init__(self, path: Path, connect: Callable[[], sqlite3.Connection]) -> None:
        self._path, self._connect = path, connect
        self._descriptor: int | None = None
        """Never closed: closing any descriptor of a file drops the locks that SQLite has on it."""
        self._lock = Lock()
        self._rows = 0
        self._failing = False
        self.thread: Thread | None = None
        """While one is under way."""

    @contextmanager
    def committing(self, connection: sqlite3.Connection) -> Iterator[None]:
        """Wrap a write, to count its rows and start a copy of the log when one is due."""
        with self._lock:
            before = connection.total_changes
            try:
                yield
            except sqlite3.OperationalError:
                if self.thread is None:  # It may be the log that has filled the disk.
                    with suppress(sqlite3.Error):
                        connection.execute(_COPY)
                self._rows = 0
                raise
            self._rows += connection.total_changes - before
            if self._rows >= LOOK_EVERY and self.thread is None:
                self._rows = 0
                self._start_if_long()

    def _start_if_long(self) -> None:
        with suppress(OSError, RuntimeError):  # With no thread to be had, the next look tries.
            if os.path.getsize(f"{self._path}-wal") > LOG_BYTES:
                thread = Thread(target=self._copy, name="checkpoint", daemon=True)
                thread.start()
                self.thread = thread

    def _copy(self) -> None:
        try:
            with closing(self._connect()) as connection:
                connection.execute(_COPY)
                # SQLite syncs only when the whole log is copied, which is in the second pass.
                self._descriptor = self._descriptor or os.open(self._path, os.O_RDONLY)
                os.fsync(self._descriptor)
                with self._lock:
                    connection.execute(_COPY)
            self._failing = False
        except (sqlite3.Error, OSError) as problem:
            if not self._failing:  # Nothing is lost: the log stays, and grows.
                logs.warning("cannot copy the write-ahead log", cause=str(problem))
            self._failing = True
        finally:
            with self._lock:
                self._rows, self.thread = 0, None
