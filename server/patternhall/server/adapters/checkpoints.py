"""Copying SQLite's write-ahead log into the database, while commits go on.

Left to SQLite, the commit that fills the log does the copying, and every room waits for it. Here a
thread copies and syncs nearly all, and holds commits up only for what they added meanwhile. The
next commit then begins the log anew.

Before SQLite 3.51.3, a checkpoint that starts just as a commit begins the log anew can lose data.
That takes a log which is copied to its end. So the first pass starts only when commits have added
to the log since the last checkpoint, the second shuts commits out, and nothing else checkpoints.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, Thread

PAGES = 12_000
"""Of the log, about 48 MiB."""
PAGES_PER_COMMIT = 2
"""SQLite does not tell the log's length, so it is guessed: these, and one for each changed row."""
_COPY = "PRAGMA wal_checkpoint(PASSIVE)"


class Checkpoints:
    def __init__(self, path: Path, connect: Callable[[], sqlite3.Connection]) -> None:
        self._path, self._connect = path, connect
        self._descriptor: int | None = None
        """Never closed: closing any descriptor of a file drops the locks that SQLite has on it."""
        self._lock = Lock()
        self._pages = 0
        self.thread: Thread | None = None
        """While one is under way."""

    @contextmanager
    def committing(self, connection: sqlite3.Connection) -> Iterator[None]:
        """Around every write."""
        with self._lock:
            before = connection.total_changes
            yield
            if rows := connection.total_changes - before:
                self._pages += PAGES_PER_COMMIT + rows
            if self._pages >= PAGES and self.thread is None:
                thread = Thread(target=self._copy, name="checkpoint", daemon=True)
                with suppress(RuntimeError):  # No thread to be had: the next commit tries again.
                    thread.start()
                    self.thread = thread

    def _copy(self) -> None:
        """A failure loses nothing: the log stays, and a disk that is full fails commits too."""
        try:
            with suppress(sqlite3.Error, OSError), closing(self._connect()) as connection:
                connection.execute(_COPY)
                # SQLite syncs only when the whole log is copied, which is in the second pass.
                self._descriptor = self._descriptor or os.open(self._path, os.O_RDONLY)
                os.fsync(self._descriptor)
                with self._lock:
                    connection.execute(_COPY)
        finally:
            with self._lock:
                self._pages, self.thread = 0, None
