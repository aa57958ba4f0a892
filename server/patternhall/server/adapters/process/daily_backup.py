"""Making a backup each day on a thread, and showing the host how backups and the disk stand."""

import os
import shutil
import sys
import time
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Event, Thread

from twisted.internet.task import LoopingCall

from patternhall.server.adapters.db.backups import Backups
from patternhall.server.adapters.db.sqlite_copy import CannotCopy
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.base import logs
from patternhall.server.base.metrics import Metrics

LOOK_SECONDS = 60
DAY_SECONDS = 86_400
RETRY_SECONDS = 3600
STOP_SECONDS = 0.3
NICENESS = 15
"""As the reactor's equal on its core, a backup holds up moves for a third of a second or more."""


class DailyBackup:
    """Looks at the backups every minute, and makes one if the newest is a day old.

    Only its thread touches their folder, which may be on a disk that hangs.
    """

    def __init__(self, reactor: Reactor, data: Path, backups: Backups | None) -> None:
        self._reactor, self._data, self._backups = reactor, data, backups
        self._newest_at: float | None = None
        self._retry_at = -inf
        self._stopping = Event()
        self.thread: Thread | None = None
        """The latest look."""

    def start(self, metrics: Metrics) -> None:
        metrics.gauge("disk_free_bytes", "Free space on the data folder's disk.", self._free_bytes)
        if self._backups:
            metrics.gauge("backup_age_seconds", "Age of the newest backup.", self._age)
            self._retry_at = self._reactor.seconds() + LOOK_SECONDS / 2  # Rooms load first.
            looks = LoopingCall(self._start_look, self._backups)
            looks.clock = self._reactor
            looks.start(LOOK_SECONDS)

    def stop(self) -> None:
        """Give up a backup that is under way. The next start makes another."""
        self._stopping.set()
        if self.thread:
            self.thread.join(STOP_SECONDS)

    def status(self) -> dict[str, object]:
        age = self._age()
        return {
            "backup_age_hours": None if age == inf else round(age / 3600, 1),
            "disk_free_mb": self._free_bytes() // 1_000_000,
        }

    def _age(self) -> float:
        """Give the newest backup's age. One that is dated in the future has none to rely on."""
        age = inf if self._newest_at is None else time.time() - self._newest_at
        return max(age, 0) if age > -RETRY_SECONDS else inf

    def _free_bytes(self) -> int:
        try:
            return shutil.disk_usage(self._data).free
        except OSError:
            return 0

    def _start_look(self, backups: Backups) -> None:
        if not (self.thread and self.thread.is_alive()):
            now = self._reactor.seconds()
            with suppress(RuntimeError):  # With no thread to be had, the next look tries.
                thread = Thread(target=self._look, args=(backups, now), name="backup", daemon=True)
                thread.start()
                self.thread = thread

    def _look(self, backups: Backups, now: float) -> None:
        if sys.platform == "linux":  # Elsewhere it would slow all the threads.
            with suppress(OSError):
                os.nice(NICENESS)
        may_try = now >= self._retry_at
        try:
            self._find_newest(backups)
            if may_try and self._age() >= DAY_SECONDS:
                # Also after a success, as a disk with a wrong clock makes each one look old.
                self._retry_at = now + RETRY_SECONDS
                backups.make(give_up=self._stopping.is_set)
                self._find_newest(backups)
            elif self._newest_at is not None:
                backups.make_room(0)
        except (CannotCopy, OSError) as problem:
            if may_try and not self._stopping.is_set():
                self._retry_at = now + RETRY_SECONDS
                logs.warning("backup failed", cause=str(problem))

    def _find_newest(self, backups: Backups) -> None:
        stored = backups.stored()
        self._newest_at = stored[-1].path.stat().st_mtime if stored else None
