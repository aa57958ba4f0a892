"""Asks the game's oracle whether any frame held a secret, and whether the result is right."""

from collections.abc import Iterator

from msgspec import to_builtins

from patternhall.tools.games.oracle import WAITING, Shown, first_leak, wrong_result
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.violation import Violation


def check_secrets(evidence: Evidence) -> Iterator[Violation]:
    for trace in evidence.traces:
        reached = WAITING
        for frame, message, step in trace.seen:
            # An update that fits no step is reported as that. What it may show is unknown.
            if frame.way != "got" or (message["type"] == "update" and step is None):
                continue
            reached = reached if step is None else step
            shown = Shown(frame.data, message, trace.seat, reached)
            if leak := first_leak(evidence.oracle, evidence.record.salt, shown):
                where = f"{trace.name}, {message['type']} at step {reached}"
                yield Violation("secret", f"{where}: it holds {leak}")


def check_result(evidence: Evidence) -> Iterator[Violation]:
    if wrong := wrong_result(evidence.oracle, to_builtins(evidence.record.result)):
        yield Violation("outcome", wrong)
