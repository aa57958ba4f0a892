"""The admin tools that work on the data folder itself: backup, restore, compact and migrate."""

import sqlite3
import sys
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from patternhall.cli.failure import Failure
from patternhall.server.adapters.db.sqlite import FILE_NAME, Sqlite, backups_of, lock_folder, vacuum
from patternhall.server.adapters.db.sqlite_copy import CannotCopy, copy_database, open_to_read
from patternhall.server.adapters.extra import cluster_extra
from patternhall.server.config.load import DEFAULTS, BadSetting, data_folder
from patternhall.server.config.settings import Settings
from patternhall.server.config.site import Site
from patternhall.server.store import meta

Rows = list[dict[str, object]]


def database_file(folder: Path) -> Path:
    if not (folder / FILE_NAME).exists():
        raise Failure(f"there is no database in {folder}: give the server's --data")
    return folder / FILE_NAME


def backup(settings: Settings, arguments: Namespace) -> Rows:
    file = Path(arguments.file)
    _copy(database_file(_sqlite_folder(settings, "pg_dump")), file)
    return [{"backup": str(file), "bytes": file.stat().st_size}]


def restore(settings: Settings, arguments: Namespace) -> Rows:
    folder = _sqlite_folder(settings, "pg_restore")
    with lock_folder(folder):
        if any(folder.glob(FILE_NAME + "*")):
            raise Failure(f"{folder} has a database already: move the folder aside first")
        _copy(Path(arguments.file), folder / FILE_NAME)
        _restore_site(settings, folder)
    return [{"restored": str(folder)}]


def _restore_site(settings: Settings, folder: Path) -> None:
    """Write out the backup's site and say what to do with it, unless the settings match it."""
    try:
        with closing(open_to_read(folder / FILE_NAME)) as sql:
            site = meta.site(sql)
        with suppress(BadSetting):  # The settings may name files that this machine lacks.
            if site in (Site(), Site.of(settings)):
                return
        file = site.write(folder)
    except (sqlite3.Error, OSError, ValueError) as problem:
        raise Failure(f"the games are restored, but not the site's settings: {problem}") from None
    names = ", ".join(sorted({*site.values, *site.texts} & DEFAULTS.keys()))
    print(
        f"The backup's site had its own {names}. Copy the lines of {file} into your settings "
        "file, or give it to `serve` as --config.",
        file=sys.stderr,
    )


def compact(settings: Settings, arguments: Namespace) -> Rows:
    file = database_file(_sqlite_folder(settings, "VACUUM"))
    with lock_folder(file.parent):
        was = file.stat().st_size
        try:
            vacuum(file)
        except sqlite3.Error as problem:
            raise Failure(f"cannot compact {file}: {problem}") from None
    return [{"was": was, "bytes": file.stat().st_size}]


def migrate(settings: Settings, arguments: Namespace) -> Rows:
    if not settings.database:
        raise Failure("say where to: --database postgresql://…")
    folder = database_file(data_folder(settings.data)).parent
    with cluster_extra("migrate"):
        from patternhall.server.adapters.db.postgres_import import import_folder
    with lock_folder(folder):
        Sqlite(folder, backups_of(replace(settings, database=None)))  # An old one is migrated.
        copied = import_folder(folder, settings.database)
    return [{"table": name, "rows": rows} for name, rows in copied.items()]


def _sqlite_folder(settings: Settings, instead: str) -> Path:
    if settings.database:
        raise Failure(f"this server's data is in PostgreSQL: use {instead}")
    return data_folder(settings.data)


def _copy(source: Path, target: Path) -> None:
    if target.exists():
        raise Failure(f"{target} exists: choose another name")
    try:
        copy_database(source, target)
    except CannotCopy as problem:
        raise Failure(problem) from None
