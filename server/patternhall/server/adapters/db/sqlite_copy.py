"""Making a checked copy of a SQLite database, also of one that is in use."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

UNFINISHED = ".partial"
STEPS_BETWEEN_SYNCS = 100_000
"""Of SQLite's machine, which is a few megabytes. One big sync would hold up the game's commits."""


class CannotCopy(Exception):
    """Why there is no copy, in one line for the host."""


def open_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def copy_database(source: Path, target: Path, give_up: Callable[[], bool] = lambda: False) -> None:
    """Write a compact copy, which appears whole or not at all. Raises CannotCopy."""
    unfinished = target.with_name(target.name + UNFINISHED)
    try:
        source.stat()  # Opening and closing it would drop the locks that SQLite has on it.
        unfinished.touch(0o600, exist_ok=False)
    except OSError as problem:
        raise CannotCopy(f"cannot use {problem.filename}: {problem.strerror}") from None
    try:
        _write(source, unfinished, give_up)
        _check(source, unfinished, give_up)
        os.replace(unfinished, target)
        _sync_folder(target.parent)
    except (sqlite3.Error, OSError, UnicodeDecodeError) as problem:
        if _is_damage(problem):
            raise CannotCopy(f"{source} is damaged: {problem}") from None
        raise CannotCopy(f"cannot copy {source} to {target}: {problem}") from None
    finally:
        unfinished.unlink(missing_ok=True)


def _is_damage(problem: Exception) -> bool:
    """Whether the fault is in what was read. SQLite's message may quote bytes that are no text."""
    code = getattr(problem, "sqlite_errorcode", 0) & 0xFF
    damage = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT
    return code in damage or isinstance(problem, UnicodeDecodeError)


def _write(source: Path, copy: Path, give_up: Callable[[], bool]) -> None:
    with copy.open("rb") as written, closing(open_to_read(source)) as original:

        def pause() -> bool:
            os.fsync(written.fileno())
            return give_up()

        original.set_progress_handler(pause, STEPS_BETWEEN_SYNCS)
        original.execute("VACUUM INTO ?", (str(copy.resolve()),))
        os.fsync(written.fileno())


def _check(source: Path, copy: Path, give_up: Callable[[], bool]) -> None:
    with closing(sqlite3.connect(copy)) as sql:
        sql.set_progress_handler(give_up, STEPS_BETWEEN_SYNCS)
        (verdict,) = sql.execute("PRAGMA integrity_check(1)").fetchone()
        tables = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
    if verdict != "ok":
        raise CannotCopy(f"{source} is damaged: {' '.join(verdict.split())}")
    if not {"meta", "rooms"} <= tables:
        raise CannotCopy(f"{source} is damaged, or is no database of Patternhall's")


def _sync_folder(folder: Path) -> None:
    """Make a new name last through a power cut, on the file systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
