"""Structured logs: one JSON object a line, on stderr.

JSON keeps a user's text from forging a line or reaching a terminal as control codes. Never pass a
token or raw input.
"""

import json
import logging

from patternhall.server.base.clock import iso_time

_logger = logging.getLogger("patternhall")


def info(event: str, **fields: object) -> None:
    _logger.info(event, extra={"fields": fields})


def debug(event: str, **fields: object) -> None:
    _logger.debug(event, extra={"fields": fields})


def warning(event: str, **fields: object) -> None:
    _logger.warning(event, extra={"fields": fields})


def error(event: str, cause: BaseException | None = None, **fields: object) -> None:
    _logger.error(event, exc_info=cause, extra={"fields": fields})


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": f"{iso_time(int(record.created * 1000))[:-1]}.{int(record.msecs):03}Z",
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.raiseExceptions = False  # A full disk must not turn each line into a traceback.
    _logger.setLevel(level.upper())
