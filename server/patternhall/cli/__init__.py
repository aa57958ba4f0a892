"""The `patternhall` command.

Each subcommand is a module here with `configure(parser)` and `run(arguments) -> exit status`. Only
the chosen one is imported, so that no command pays for another's libraries.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from patternhall.cli.failure import Failure

COMMANDS = {
    "serve": "run the server, with its AI workers, web client and store",
    "worker": "lend this machine's cores to a cluster's AI",
    "admin": "operate a server: status, rooms, players, bans, backups",
    "soak": "play AI against AI over real sockets, and check it from outside",
    "load": "find how many players a server takes",
    "arena": "compare players in a match or a tournament, with no server",
    "verify": "check a game's record and replay it offline",
    "view": "open a game's record, or an arena's folder, in the browser",
    "bridge": "connect a bot that reads and writes lines, in any language",
    "certify": "take a third-party client through the protocol's hard cases",
    "tap": "type requests by hand, or watch a client's traffic, as lines of JSON",
}
UNIX_MODULES = ("fcntl", "grp", "pwd", "resource", "termios")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        arguments = _parser(words).parse_args(words or ["--help"])
        status = int(arguments.run(arguments))
        sys.stdout.flush()
    except Failure as failure:
        print(f"patternhall: {failure}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as missing:
        if missing.name in UNIX_MODULES:
            needs = "Linux, macOS or another Unix"
        elif missing.name and "." not in missing.name:  # As after a bot's light install.
            needs = f"the whole install, `pip install .`, since {missing.name} is missing"
        else:
            raise
        print(f"patternhall: {words[0]} needs {needs}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # As after `| head`. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="patternhall",
        description="A multiplayer server for pattern games.",
        epilog="Run 'patternhall COMMAND --help' for a command's flags.",
    )
    parser.add_argument("--version", action="version", version=version("patternhall"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
