"""What Twisted and Autobahn log. Their lines may quote a client, so only failures get through."""

from collections.abc import Callable
from typing import Any

from twisted.internet.error import ReactorNotRunning
from twisted.logger import LogLevel, formatEvent, globalLogBeginner

from patternhall.server.base import logs


def hear_libraries(report_bug: Callable[[BaseException], None]) -> None:
    def hear(event: dict[str, Any]) -> None:
        if failure := event.get("log_failure") or event.get("failure"):
            if not failure.check(ReactorNotRunning):  # That is only a second SIGTERM.
                report_bug(failure.value)
        elif event["log_level"] >= LogLevel.error:
            logs.warning("library error", text=formatEvent(event)[:300])

    observers: list[Any] = [hear]
    globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False)
