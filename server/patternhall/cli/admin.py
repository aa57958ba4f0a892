"""`patternhall admin`."""

import json
import os
import sqlite3
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from patternhall.cli.failure import Failure
from patternhall.server.adapters.db.sqlite import FILE_NAME, Sqlite, copy_database, lock_folder
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.extra import cluster_extra
from patternhall.server.adapters.net.admin_client import AdminFailed, ask_server
from patternhall.server.config.load import BadSetting, data_folder, load_settings

UNDO = ("--undo", "reverse it")
PLAYER = ("player", "the player's id")
SUBJECT = ("subject", "a player's id, or an IP address")
TOOLS: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "status": ("show whether the server is ready, and how busy", []),
    "nodes": ("show the status of every node of a cluster", []),
    "rooms": ("list the rooms in memory", []),
    "close": ("end a room, with no winner and no change of rating", [("room", "its code")]),
    "players": ("list who is connected, or find players by name", [("name?", "a whole name")]),
    "rename": ("change a player's name", [PLAYER, ("name", "the new name")]),
    "ban": ("shut out a player or an address", [SUBJECT, ("reason?", "shown to them")]),
    "unban": ("lift a ban", [SUBJECT]),
    "bans": ("list the bans", []),
    "unlist": (
        "take a player's entry off a leaderboard",
        [PLAYER, ("board", "a game, or a Daily's date as YYYY-MM-DD"), UNDO],
    ),
    "announce": ("show a message to everyone connected", [("text", "at most 500 characters")]),
    "drain": ("take no new games and report not ready; running games go on", [UNDO]),
    "backup": ("copy the database, also while the server runs", [("file", "must not exist")]),
    "compact": ("shrink a stopped server's database to what it holds", []),
    "restore": ("put a backup into a data folder that has no database", [("file", "the backup")]),
    "migrate": ("copy a stopped server's data folder into an empty PostgreSQL database", []),
}


def configure(parser: ArgumentParser) -> None:
    _add_common_flags(parser)
    tools = parser.add_subparsers(title="tools", dest="tool", metavar="TOOL", required=True)
    for name, (summary, parameters) in TOOLS.items():
        tool = tools.add_parser(name, help=summary, description=summary)
        _add_common_flags(tool)
        if name == "migrate":
            tool.add_argument("--database", metavar="URL", help="postgresql://…")
        for parameter, text in parameters:
            if parameter.startswith("--"):
                tool.add_argument(parameter, action="store_true", help=text)
            else:
                optional = "?" if parameter.endswith("?") else None
                tool.add_argument(parameter.rstrip("?"), nargs=optional, help=text)


def _add_common_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", default=SUPPRESS, help="the server's data folder")
    parser.add_argument("--config", metavar="FILE", default=SUPPRESS, help="or its config file")
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def run(arguments: Namespace) -> int:
    given = vars(arguments)
    try:
        settings = load_settings(given, os.environ, given.get("config"))
        folder = data_folder(settings.data)
        if arguments.tool in ("backup", "restore", "compact") and settings.database:
            raise Failure(
                "this server's data is in PostgreSQL: use pg_dump and pg_restore, or VACUUM"
            )
        if arguments.tool == "migrate":
            rows = _migrate(folder, settings.database)
        elif arguments.tool == "backup":
            rows = [_backup(folder, Path(arguments.file))]
        elif arguments.tool == "compact":
            rows = [_compact(folder)]
        elif arguments.tool == "restore":
            rows = [_restore(folder, Path(arguments.file))]
        else:
            names = [parameter.strip("-?") for parameter, _ in TOOLS[arguments.tool][1]]
            fields = {name: given[name] for name in names if given[name] is not None}
            rows = ask_server(folder, {"type": arguments.tool, **fields})
    except (AdminFailed, BadSetting, CannotStart) as problem:
        raise Failure(problem) from None
    print(json.dumps(rows) if given.get("json") else _table(rows))
    return 0


def _backup(folder: Path, file: Path) -> dict[str, object]:
    if not (folder / FILE_NAME).exists():
        raise Failure(f"there is no database in {folder}: give the server's --data")
    _copy(folder / FILE_NAME, file)
    return {"backup": str(file), "bytes": file.stat().st_size}


def _compact(folder: Path) -> dict[str, object]:
    if not (folder / FILE_NAME).exists():
        raise Failure(f"there is no database in {folder}: give the server's --data")
    with lock_folder(folder):
        database = Sqlite(folder)
        was = database.path.stat().st_size
        try:
            database.compact()
        except sqlite3.Error as problem:
            raise Failure(f"cannot compact {database.path}: {problem}") from None
    return {"was": was, "bytes": database.path.stat().st_size}


def _restore(folder: Path, file: Path) -> dict[str, object]:
    with lock_folder(folder):
        if any(folder.glob(FILE_NAME + "*")):
            raise Failure(f"{folder} has a database already: move the folder aside first")
        _copy(file, folder / FILE_NAME)
    return {"restored": str(folder)}


def _migrate(folder: Path, url: str | None) -> list[dict[str, object]]:
    if not url:
        raise Failure("say where to: --database postgresql://…")
    if not (folder / FILE_NAME).exists():
        raise Failure(f"there is no database in {folder}: give the server's --data")
    with cluster_extra("migrate"):
        from patternhall.server.adapters.db.postgres_import import import_folder
    with lock_folder(folder):
        return [{"table": name, "rows": rows} for name, rows in import_folder(folder, url).items()]


def _copy(source: Path, target: Path) -> None:
    if target.exists():
        raise Failure(f"{target} exists: choose another name")
    try:
        copy_database(source, target)
    except (sqlite3.Error, OSError) as problem:
        raise Failure(f"cannot copy {source} to {target}: {problem}") from None


def _table(rows: Sequence[Mapping[str, object]]) -> str:
    if not rows:
        return "none"
    lines = [[name.upper() for name in rows[0]]]
    lines += [[_printable(str(value)) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
