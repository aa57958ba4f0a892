"""`patternhall worker`."""

import os
from argparse import ArgumentParser, Namespace

from patternhall.cli.failure import Failure
from patternhall.server.base import logs
from patternhall.server.config.load import BadSetting, load_settings


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "As with serve, each flag can also be a variable or a line of the config file."
    parser.add_argument("--redis", metavar="URL", help="the cluster's Redis, as redis://…")
    parser.add_argument("--workers", metavar="N", help="AI processes (default: one per core)")
    parser.add_argument("--log-level", metavar="LEVEL", help="least severe log line to write")
    parser.add_argument("--config", metavar="FILE", help="TOML file of settings")


def run(arguments: Namespace) -> int:
    from patternhall.server.adapters.db.threaded_store import CannotStart
    from patternhall.server.adapters.process.worker_service import lend_workers

    try:
        settings = load_settings(vars(arguments), os.environ, arguments.config)
        if not settings.redis:
            raise Failure("say which cluster to work for: --redis redis://…")
        if settings.workers == 0:
            raise Failure("--workers must be at least 1 here")
        logs.start_logging(settings.log_level)
        lend_workers(settings.redis, settings.workers or os.cpu_count() or 1)
    except (BadSetting, CannotStart) as problem:
        raise Failure(problem) from None
    return 0
