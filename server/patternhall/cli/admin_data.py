"""The admin tools that work on the data folder itself: backup, restore, compact and migrate."""

import sqlite3
from argparse import Namespace
from pathlib import Path

from patternhall.cli.failure import Failure
from patternhall.server.adapters.db.sqlite import FILE_NAME, Sqlite, copy_database, lock_folder
from patternhall.server.adapters.extra import cluster_extra
from patternhall.server.config.load import data_folder
from patternhall.server.config.settings import Settings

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
    return [{"restored": str(folder)}]


def compact(settings: Settings, arguments: Namespace) -> Rows:
    file = database_file(_sqlite_folder(settings, "VACUUM"))
    with lock_folder(file.parent):
        database, was = Sqlite(file.parent), file.stat().st_size
        try:
            database.compact()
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
    except (sqlite3.Error, OSError) as problem:
        raise Failure(f"cannot copy {source} to {target}: {problem}") from None
