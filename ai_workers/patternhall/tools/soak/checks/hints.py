"""Checks that hints are legal, and that a game is `assisted` if and only if it had one."""

from collections.abc import Iterator

from patternhall.engine.mode import Illegal
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation


def check(evidence: Evidence) -> Iterator[Violation]:
    messages = [(trace.seat, seen.message) for trace in evidence.traces for seen in trace.seen]
    if evidence.record.assisted and not any(sent["type"] == "hint" for _, sent in messages):
        yield Violation("hint", "the game is marked as assisted, though nobody asked for a hint")
    for seat, reply in messages:
        if seat is not None and reply["type"] == "ok" and "action" in reply:
            if not evidence.record.assisted:
                yield Violation("hint", "a hint was given, but the game is not marked as assisted")
            if not _is_legal(evidence, seat, reply):
                yield Violation("hint", f"{reply['action']} is illegal at prompt {reply['prompt']}")


def _is_legal(evidence: Evidence, seat: int, hint: Message) -> bool:
    for match in evidence.matches:
        if match.prompt(seat) and match.numbers[seat] == hint["prompt"]:
            try:
                match.fold(
                    {"type": "act", "at_ms": match.at_ms, "seat": seat, "action": hint["action"]}
                )
            except Illegal:
                return False
            return True
    return False
