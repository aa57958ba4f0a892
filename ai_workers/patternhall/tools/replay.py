"""A record replayed step by step, with every step kept."""

from typing import Any

import msgspec

from patternhall.protocol.record import Record
from patternhall.tools.traffic import Message
from patternhall.tools.verify import replay


class Replay:
    """A record, with the match at every step.

    Step 0 is the start of the game, and step n follows `moves[n - 1]`. Raises BadRecord.
    """

    def __init__(self, record: Record) -> None:
        self.record = record
        self.moves: list[Message] = msgspec.to_builtins(record.moves)
        self.history = list(replay(record))
        self.matches = [match for match, _ in self.history]


def plain(value: object) -> Any:
    """A value as it would come off the wire, with lists for tuples."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))
