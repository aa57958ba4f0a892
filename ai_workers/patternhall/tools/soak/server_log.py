"""A server's log, read as it grows for signs of a bug."""

import re
from pathlib import Path

from patternhall.tools.soak.violation import Violation

_ALARM = re.compile(rb'Traceback|Unhandled|"?level"?[=:] ?"?(?:error|critical)')
QUOTED_BYTES = 2_000


class ServerLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read_to = 0

    def violations(self) -> list[Violation]:
        """Reports all the alarms since the last call as one violation, which quotes the first."""
        if not self._path.exists():
            return []
        with self._path.open("rb") as log:
            log.seek(self._read_to)
            text = log.read()
        text = text[: text.rfind(b"\n") + 1]
        self._read_to += len(text)
        alarm = _ALARM.search(text)
        if alarm is None:
            return []
        start = text.rfind(b"\n", 0, alarm.start()) + 1
        quoted = text[start : start + QUOTED_BYTES].decode(errors="replace").strip()
        return [Violation("server", f"the server logged an error: {quoted}")]
