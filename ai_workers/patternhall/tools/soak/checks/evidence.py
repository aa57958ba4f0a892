"""A game's transcripts lined up with the replay of its record."""

from collections.abc import Iterator
from typing import NamedTuple

from patternhall.engine.match import Match, seen_by
from patternhall.protocol.record import Record
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.oracle import WAITING, Dealt
from patternhall.tools.replay import Replay, plain
from patternhall.tools.soak.transcript import Frame, Message, Transcript


class Seen(NamedTuple):
    """One frame that a participant got, sent or noted."""

    frame: Frame
    message: Message
    step: int | None
    """For an update: the step of the replay that it shows, WAITING, or None if there is none."""


class Trace(NamedTuple):
    name: str
    seat: int | None
    """By the record, not by what the participant was told."""
    seen: list[Seen]

    def updates(self) -> Iterator[Seen]:
        return (seen for seen in self.seen if seen.message["type"] == "update")


class Evidence(Replay):
    """The replay, with what each participant saw of it. Raises BadRecord."""

    def __init__(self, record: Record, transcripts: list[Transcript]) -> None:
        super().__init__(record)
        dealt = Dealt(record.mode, record.options, len(record.seats), record.deal)
        self.oracle = KITS[record.game].oracle(dealt)
        for move in self.moves:
            self.oracle.play(move)
        self.traces = [self._trace(transcript) for transcript in transcripts]
        self.in_tournament = any(
            "tournament" in seen.message for trace in self.traces for seen in trace.updates()
        )
        self.acts = {
            (move["seat"], self.matches[step].acted[move["seat"]]): step
            for step, move in enumerate(self.moves, 1)
            if move["type"] == "act"
        }
        """The step that each recorded action made, by its seat and prompt number."""

    def events(self, seat: int | None, after: int, through: int) -> list[Message]:
        steps = self.history[after + 1 : through + 1]
        return list(plain([event for _, step in steps for event in seen_by(step.events, seat)]))

    def _trace(self, transcript: Transcript) -> Trace:
        messages = [frame.message for frame in transcript.frames]
        player = [m["player"]["id"] for m in messages if m["type"] == "ok" and "token" in m][-1]
        seat = {seat.id: number for number, seat in enumerate(self.record.seats)}.get(player)
        # Steps that a participant cannot tell apart count as the first of them.
        steps: dict[tuple[int, int | None], int] = {}
        for step, match in enumerate(self.matches):
            prompt = prompt_of(match, seat)
            steps.setdefault((match.seq, prompt["number"] if prompt else None), step)
        seen = []
        for frame, message in zip(transcript.frames, messages, strict=True):
            shown = None
            if message.get("tournament") and message.get("room") != self.record.room:
                continue  # Another of its tournament's games.
            if message["type"] == "update":
                key = message["seq"], (message["prompt"] or {}).get("number")
                shown = WAITING if message["status"] == "waiting" else steps.get(key)
            seen.append(Seen(frame, message, shown))
        return Trace(transcript.name, seat, seen)


def prompt_of(match: Match, seat: int | None) -> Message | None:
    if seat is None or not (actions := match.prompt(seat)):
        return None
    return {"number": match.numbers[seat], "actions": list(actions)}
