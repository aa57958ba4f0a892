"""`patternhall admin`."""

import json
import os
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence

from patternhall.cli import admin_data, admin_stats_export
from patternhall.cli.admin_data import Rows
from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_number
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.net.admin_client import AdminFailed, NoServer, ask_server
from patternhall.server.config.load import (
    INSTALLED_FILE,
    BadSetting,
    data_folder,
    installed_file,
    load_settings,
)
from patternhall.server.config.settings import Settings

UNDO = ("--undo", "reverse it")
PLAYER = ("player", "the player's id")
SUBJECT = ("subject", "a player's id, an IP address, or a network such as 203.0.113.0/24")
FOR = ("--for=", "how long, such as 30m, 12h, 7d or 4w")
TOOLS: dict[str, tuple[str, list[tuple[str, str]]]] = {
    "status": ("show whether the server is ready, how busy, and its newest backup", []),
    "nodes": ("show the status of every node of a cluster", []),
    "rooms": ("list the rooms in memory", []),
    "close": ("end a room, with no winner and no change of rating", [("room", "its code")]),
    "players": ("list who is connected, or find players by name", [("name?", "part of a name")]),
    "grant": ("make a player a moderator", [PLAYER, ("role", "moderator"), UNDO]),
    "moderators": ("list the moderators", []),
    "rename": (
        "change a player's name",
        [PLAYER, ("name", "the new name"), ("--lock", "the player cannot change it back")],
    ),
    "link": (
        "make a link that works once, within a day",
        [
            ("player?", "it signs a device in as the player with this id"),
            ("--moderator", "it makes whoever opens it a moderator"),
        ],
    ),
    "ban": ("shut out a player or a network", [SUBJECT, ("reason?", "shown to them"), FOR]),
    "unban": ("lift a ban", [SUBJECT]),
    "bans": ("list the bans", []),
    "unlist": (
        "take a player's entry off a leaderboard",
        [PLAYER, ("board", "a game, or a Daily's date as YYYY-MM-DD"), UNDO],
    ),
    "announce": ("show a message to everyone connected", [("text", "at most 500 characters")]),
    "tournaments": ("list the unfinished tournaments", []),
    "end-tournament": (
        "end a tournament with its standings as they are",
        [("tournament", "its code"), ("--erase", "also erase its title")],
    ),
    "pin": ("keep a message on every page", [("text?", "at most 500 characters"), FOR, UNDO]),
    "pause-guests": ("admit no new guests, by default for an hour", [FOR, UNDO]),
    "reports": ("list the players who have been reported", []),
    "dismiss": ("delete the reports of a player", [PLAYER]),
    "log": ("list what moderators and the host have done", []),
    "drain": ("take no new games and report not ready; running games go on", [UNDO]),
    "stats": ("count players, and games by mode and ending", []),
    "export": ("write finished games to standard output, as CSV or as records", []),
    "backup": ("copy the database, also while the server runs", [("file", "must not exist")]),
    "compact": ("shrink a stopped server's database to what it holds", []),
    "restore": ("put a backup into a data folder that has no database", [("file", "the backup")]),
    "migrate": ("copy a stopped server's data folder into an empty PostgreSQL database", []),
}
WITHOUT_SERVER: dict[str, Callable[[Settings, Namespace], Rows | None]] = {
    "stats": admin_stats_export.stats,
    "export": admin_stats_export.export,
    "backup": admin_data.backup,
    "compact": admin_data.compact,
    "restore": admin_data.restore,
    "migrate": admin_data.migrate,
}


def configure(parser: ArgumentParser) -> None:
    _add_common_flags(parser)
    tools = parser.add_subparsers(title="tools", dest="tool", metavar="TOOL", required=True)
    for name, (summary, parameters) in TOOLS.items():
        tool = tools.add_parser(name, help=summary, description=summary)
        _add_common_flags(tool)
        for parameter, text in parameters:
            if parameter.endswith("="):
                tool.add_argument(parameter.rstrip("="), metavar="TIME", help=text)
            elif parameter.startswith("--"):
                tool.add_argument(parameter, action="store_true", help=text)
            else:
                optional = "?" if parameter.endswith("?") else None
                tool.add_argument(parameter.rstrip("?"), nargs=optional, help=text)
    for name in ("migrate", "stats", "export"):
        tools.choices[name].add_argument("--database", metavar="URL", help="postgresql://…")
    admin_stats_export.configure_stats(tools.choices["stats"])
    admin_stats_export.configure_export(tools.choices["export"])
    tools.choices["status"].add_argument(
        "--wait", type=positive_number, metavar="SECONDS", help="for a server that is starting"
    )


def _add_common_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", default=SUPPRESS, help="the server's data folder")
    parser.add_argument(
        "--config",
        metavar="FILE",
        default=SUPPRESS,
        help=f"or its config file (default: {INSTALLED_FILE}, if it exists)",
    )
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def run(arguments: Namespace) -> int:
    given = vars(arguments)
    try:
        file = given.get("config") or installed_file(given, os.environ)
        settings = load_settings(given, os.environ, file)
        rows = WITHOUT_SERVER.get(arguments.tool, _ask)(settings, arguments)
    except (AdminFailed, BadSetting, CannotStart) as problem:
        raise Failure(problem) from None
    if rows is not None:
        print(json.dumps(rows) if given.get("json") else _table(rows))
    return 0


def _ask(settings: Settings, arguments: Namespace) -> Rows:
    given = vars(arguments)
    names = [parameter.strip("-?=") for parameter, _ in TOOLS[arguments.tool][1]]
    fields = {name: given[name] for name in names if given[name] is not None}
    give_up_at = time.monotonic() + (given.get("wait") or 0)
    while True:
        try:
            return ask_server(data_folder(settings.data), {"type": arguments.tool, **fields})
        except NoServer:
            if time.monotonic() >= give_up_at:
                raise
            time.sleep(0.1)


def _table(rows: Sequence[Mapping[str, object]]) -> str:
    if not rows:
        return "none"
    lines = [[name.upper() for name in rows[0]]]
    lines += [
        [_printable("" if value is None else str(value)) for value in row.values()] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
