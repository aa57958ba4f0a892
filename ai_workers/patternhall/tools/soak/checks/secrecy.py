"""No frame holds a secret. The record tells what the secrets were, and we search the very bytes.

None of this asks the engine's views what may be shown, so it finds a leak in them too.
"""

from collections.abc import Iterator

from patternhall.protocol.pushes import Update
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.kit import Kit
from patternhall.tools.replay import WAITING
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation

UPDATE_FIELDS = {"type", *Update.__struct_fields__}


def check(evidence: Evidence) -> Iterator[Violation]:
    kit = KITS[evidence.record.game]
    secrets_at = kit.secrets(evidence)
    salt = ("the deal's salt", evidence.record.salt.encode())
    for trace in evidence.traces:
        reached = WAITING
        secrets = secrets_at(reached, trace.seat)
        for frame, message, step in trace.seen:
            # An update that fits no step is reported as that. What it may show is unknown.
            if frame.way != "got" or (message["type"] == "update" and step is None):
                continue
            if step is not None and step != reached:
                reached, secrets = step, secrets_at(step, trace.seat)
            leaked = [name for name, look in (salt, *secrets) if look in frame.data]
            if message["type"] == "update":
                leaked += _short_secrets(kit, message, trace.seat)
            if leaked:
                where = f"{trace.name}, {message['type']} at step {reached}"
                yield Violation("secret", f"{where}: it holds {leaked[0]}")


def _short_secrets(kit: Kit, update: Message, seat: int | None) -> Iterator[str]:
    """Secrets too short to search for, in the fields where they would be."""
    yield from (f"an unknown field, {field!r}" for field in update.keys() - UPDATE_FIELDS)
    if update["view"] is not None and update["status"] != "over":
        yield from kit.short_secrets(update, seat)
