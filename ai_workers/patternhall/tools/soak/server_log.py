"""A server's log, read as it grows for signs of a bug."""

import json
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
        return [Violation("server", f"the server logged an error: {_cause_first(text[start:])}")]


def _cause_first(log: bytes) -> str:
    """Quotes the start of a log. A traceback in its first entry comes last, and its cause first."""
    try:
        entry = json.loads(log.partition(b"\n")[0])
        trace = entry.pop("traceback").strip()
    except (ValueError, KeyError, AttributeError, TypeError):
        return log[:QUOTED_BYTES].decode(errors="replace").strip()
    cause = trace.rpartition("\n")[2][:QUOTED_BYTES]
    return f"{cause}\n{json.dumps(entry)}\n{trace[-QUOTED_BYTES:]}"
