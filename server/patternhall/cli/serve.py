"""`patternhall serve`."""

import os
from argparse import SUPPRESS, Action, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from patternhall.cli.failure import Failure
from patternhall.server.base import logs
from patternhall.server.config.load import (
    CHOICES,
    DEFAULTS,
    BadSetting,
    flag,
    load_settings,
    misspelt_variables,
)
from patternhall.server.config.settings import ABOUT, LIMITS, RETENTION

if TYPE_CHECKING:
    from patternhall.server.app import App

EVERYDAY = (
    *("host", "port", "data", "backups", "trusted_proxies", "metrics_port", "workers"),
    *("site_name", "site_welcome", "site_contact", "site_url", "blocked_words"),
)
"""The settings that `--help` shows."""


class HelpAll(Action):
    """Prints the help with every setting."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        whole = ArgumentParser(parser.prog, description=parser.description)
        configure(whole, everything=True)
        whole.print_help()
        parser.exit()


def configure(parser: ArgumentParser, everything: bool = False) -> None:
    parser.usage = "%(prog)s [FLAG ...]"
    parser.allow_abbrev = False
    parser.epilog = (
        "Each flag can also be a variable (PATTERNHALL_METRICS_PORT=9100) or a line of the config "
        "file (metrics_port = 9100). A flag outranks a variable, and a variable the file."
    )
    parser.add_argument(
        "--help-all", action=HelpAll, nargs=0, help=f"show all {len(ABOUT)} settings and limits"
    )
    parser.add_argument("--config", metavar="FILE", help="TOML file of settings")
    limits = parser.add_argument_group("limits") if everything else parser
    retention = parser.add_argument_group("retention") if everything else parser
    for name, about in ABOUT.items():
        group = limits if name in LIMITS else retention if name in RETENTION else parser
        default, text = DEFAULTS[name], str(about.description)
        shown = everything or name in EVERYDAY
        if isinstance(default, bool):
            text = text if shown else SUPPRESS
            group.add_argument(flag(name), action=BooleanOptionalAction, help=text)
        else:
            text += f": {', '.join(CHOICES[name])}" if name in CHOICES else ""
            text += "" if default in (None, ()) else f" (default: {default})"
            group.add_argument(flag(name), metavar=_metavar(name), help=text if shown else SUPPRESS)


def run(arguments: Namespace, prepare: "Callable[[App], None]" = lambda app: None) -> int:
    # Twisted takes a while to import, and --help should not wait for it.
    from patternhall.server.adapters.db.threaded_store import CannotStart
    from patternhall.server.adapters.process.service import Service

    try:
        settings = load_settings(vars(arguments), os.environ, arguments.config)
        logs.start_logging(settings.log_level)
        service = Service(settings)
        for variable, nearest in misspelt_variables(os.environ).items():
            logs.warning("unknown setting", variable=variable, nearest=nearest)
        prepare(service.app)
        service.run()
    except (BadSetting, CannotStart) as problem:
        raise Failure(problem) from None
    return 0


def _metavar(name: str) -> str:
    if isinstance(DEFAULTS[name], tuple):
        return "A,B"
    word = name.rpartition("_")[2]
    named = {
        "data": "DIR",
        "backups": "DIR",
        "words": "FILE",
        "scale": "X",
        "database": "URL",
        "redis": "URL",
        "url": "URL",
        "about": "FILE",
    }
    named |= dict.fromkeys(("name", "welcome", "contact"), "TEXT")
    return named.get(word, word.upper() if word in ("host", "port", "level") else "N")
