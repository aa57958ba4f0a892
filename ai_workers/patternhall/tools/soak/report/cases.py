"""Saves what it takes to look into a violation: frames, the record, and a way to rerun it."""

import shlex
from pathlib import Path
from typing import NamedTuple

from patternhall.tools.soak.findings import Case, Played
from patternhall.tools.soak.transcript import Message
from patternhall.tools.traffic import describe, json_line


class Invocation(NamedTuple):
    """The command line, with its seed."""

    length: list[str]
    """The flags that say which games to play, and judge them as a whole."""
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
    through = f" ({plan.feature})" if plan.feature else ""
    return f"game {plan.number}, {plan.mode.facts.mode}{through}, room {room}"


def frames(game: Played) -> list[Message]:
    """Lists all frames in one order, with their times from the first, and without tokens."""
    named = [
        (frame, transcript.name)
        for transcript in game.transcripts + game.side_requests
        for frame in transcript.frames
    ]
    named.sort(key=lambda pair: pair[0].at)
    return [
        {
            "ms": round((frame.at - named[0][0].at) * 1000, 1),
            "viewer": name,
            "socket": frame.connection,
            "way": frame.way,
            **describe(frame.data),
        }
        for frame, name in named
    ]


def frames_file(game: Played) -> str:
    return f"game-{game.plan.number}.frames.jsonl"


def save(game: Played, folder: Path) -> None:
    lines = "".join(f"{json_line(frame)}\n" for frame in frames(game))
    (folder / frames_file(game)).write_text(lines, encoding="utf-8")
    if record := record_file(game, folder):
        Path(record).write_bytes(game.record_json or b"")


def record_file(game: Played, folder: Path) -> str | None:
    """Names the file of a game's record, if it has one."""
    return str(folder / f"game-{game.plan.number}.record.json") if game.record_json else None
