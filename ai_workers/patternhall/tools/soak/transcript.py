"""Every frame that one participant of one game sent and got, over all its connections."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec

from patternhall.tools.soak.violation import Halt

MAX_FRAMES = 20_000
"""The longest game that the rules allow our bots has a few thousand."""

Message = dict[str, Any]
Way = Literal["sent", "got", "note"]

encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Message).decode


class Frame(NamedTuple):
    """One frame sent or got, or a note of what became of the connection."""

    at: float
    connection: int
    """Which of the participant's connections, from 1."""
    way: Way
    data: bytes
    """Kept as bytes, which are a tenth the size of the message and no work for the collector."""

    @property
    def message(self) -> Message:
        return decode(self.data)


@dataclass
class Transcript:
    name: str
    game: int | None = None
    """The number of its game."""
    frames: list[Frame] = field(default_factory=list)
    connections: int = 0

    def add(self, way: Way, data: bytes) -> Frame:
        if len(self.frames) >= MAX_FRAMES:
            raise Halt("stuck", f"{self.name} has {MAX_FRAMES} frames and the game has not ended")
        self.frames.append(Frame(time.monotonic(), self.connections, way, data))
        return self.frames[-1]

    def note(self, text: str) -> None:
        self.add("note", encode({"type": text}))
