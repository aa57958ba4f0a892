"""A game's transcripts lined up with the replay of its record."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from patternhall.engine.match import Match, seen_by
from patternhall.protocol.record import Record
from patternhall.tools.soak.transcript import Frame, Message, Transcript, encode
from patternhall.tools.verify import replay

WAITING = -1


class Seen(NamedTuple):
    """One frame that a viewer got, sent or noted."""

    frame: Frame
    message: Message
    step: int | None
    """For an update: the step of the replay that it shows, WAITING, or None if there is none."""


class Witness(NamedTuple):
    name: str
    seat: int | None
    """By the record, not by what the viewer was told."""
    seen: list[Seen]

    def updates(self) -> Iterator[Seen]:
        return (seen for seen in self.seen if seen.message["type"] == "update")


class Evidence:
    """Step 0 is the start of the game, and step n follows `moves[n - 1]`. Raises BadRecord."""

    def __init__(self, record: Record, transcripts: list[Transcript]) -> None:
        self.record = record
        self.moves: list[Message] = msgspec.to_builtins(record.moves)
        self.history = list(replay(record))
        self.matches = [match for match, _ in self.history]
        self.witnesses = [self._witness(transcript) for transcript in transcripts]
        self.acts = {
            (move["seat"], self.matches[step].acted[move["seat"]]): step
            for step, move in enumerate(self.moves, 1)
            if move["type"] == "act"
        }
        """The step that each recorded action made, by its seat and prompt number."""

    def events(self, seat: int | None, after: int, through: int) -> list[Message]:
        steps = self.history[after + 1 : through + 1]
        return list(plain([event for _, step in steps for event in seen_by(step.events, seat)]))

    def _witness(self, transcript: Transcript) -> Witness:
        messages = [frame.message for frame in transcript.frames]
        player = [message["player"]["id"] for message in messages if "player" in message][-1]
        seat = {seat.id: number for number, seat in enumerate(self.record.seats)}.get(player)
        # Steps that a viewer cannot tell apart count as the first of them.
        steps: dict[tuple[int, int | None], int] = {}
        for step, match in enumerate(self.matches):
            prompt = prompt_of(match, seat)
            steps.setdefault((match.seq, prompt["number"] if prompt else None), step)
        seen = []
        for frame, message in zip(transcript.frames, messages, strict=True):
            shown = None
            if message["type"] == "update":
                key = message["seq"], (message["prompt"] or {}).get("number")
                shown = WAITING if message["status"] == "waiting" else steps.get(key)
            seen.append(Seen(frame, message, shown))
        return Witness(transcript.name, seat, seen)


def prompt_of(match: Match, seat: int | None) -> Message | None:
    if seat is None or not (actions := match.prompt(seat)):
        return None
    return {"number": match.numbers[seat], "actions": list(actions)}


def plain(value: object) -> Any:
    """As it would come off the wire: with lists for tuples."""
    return msgspec.msgpack.decode(encode(value))
