"""What it takes to look into a violation: the room's frames, its record, and a way to rerun it."""

import json
import shlex
from pathlib import Path
from typing import NamedTuple

from patternhall.soak.endurance.findings import Case, Played
from patternhall.soak.endurance.transcript import Message


class Invocation(NamedTuple):
    """The command line, with its seed."""

    length: list[str]
    """The flags that say which games to play."""
    rest: list[str]

    def __str__(self) -> str:
        return shlex.join(["patternhall", "soak", *self.rest, *self.length])

    def again(self, case: Case) -> str:
        if case.game is None:
            return str(self)
        return str(self._replace(length=["--first", str(case.game.plan.number), "--games", "1"]))


def title(case: Case) -> str:
    if case.game is None:
        return "the server"
    plan, room = case.game.plan, case.game.room or "not opened"
    return f"game {plan.number}, {plan.mode.facts.mode}, room {room}"


def frames(game: Played) -> list[Message]:
    """All viewers' frames in one order, with their times from the first, and without tokens."""
    named = [
        (frame, transcript.name) for transcript in game.transcripts for frame in transcript.frames
    ]
    named.sort(key=lambda pair: pair[0].at)
    return [
        {
            "ms": round((frame.at - named[0][0].at) * 1000, 1),
            "viewer": name,
            "socket": frame.line,
            frame.way: {k: "hidden" if k == "token" and v else v for k, v in frame.message.items()},
        }
        for frame, name in named
    ]


def as_line(frame: Message) -> str:
    return json.dumps(frame, separators=(",", ":"), default=repr)


def frames_file(game: Played) -> str:
    return f"game-{game.plan.number}.frames.jsonl"


def save(game: Played, folder: Path) -> None:
    (folder / frames_file(game)).write_text("".join(f"{as_line(f)}\n" for f in frames(game)))
    if game.record_json is not None:
        (folder / f"game-{game.plan.number}.record.json").write_bytes(game.record_json)
