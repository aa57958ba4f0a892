"""Refusing a database that is too new, and logging the migration of one that is old."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.base import logs


@contextmanager
def migrating(version: int, known: int, where: object) -> Iterator[None]:
    """Log a migration from `version` to `known`, or raise CannotStart if the database is newer."""
    if version > known:
        raise CannotStart(
            f"the database {where} is too new (version {version}; this Patternhall knows "
            f"up to {known}): upgrade Patternhall"
        )
    began, is_old = time.monotonic(), 0 < version < known
    if is_old:
        logs.info("migrating the database", database=where, from_format=version, to_format=known)
    yield
    if is_old:
        logs.info("database migrated", seconds=round(time.monotonic() - began, 1))
