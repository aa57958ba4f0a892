"""The folder of `--out`: the plan, a line for each game, and the records.

Pairs are written in the plan's order, their records before their lines. So after any stop the whole
pairs in `games.jsonl` are the start of the run, and what follows them is played again.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import msgspec

from patternhall.tools.arena.entrants import BadPlan
from patternhall.tools.arena.pairs import Game, Played
from patternhall.tools.arena.plan import Plan

PLAN, GAMES, RECORDS = "run.json", "games.jsonl", "records"


class Folder:
    """The folder that keeps a run's plan, games and records. Everything here may raise OSError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        (path / RECORDS).mkdir(parents=True, exist_ok=True)
        self._games = (path / GAMES).open("a+b")

    def resume(self, plan: Plan, command: str) -> Iterator[list[Game]]:
        """Takes the folder, and gives the pairs that it holds. Raises BadPlan."""
        try:
            fcntl.flock(self._games, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadPlan(f"another arena is writing to {self._path}") from None
        wanted = json.loads(json.dumps(msgspec.to_builtins(plan)))
        wanted["version"] = version("patternhall")
        if self._games.seek(0, os.SEEK_END):
            self._check_plan(wanted)
        else:
            self._write(PLAN, json.dumps({"command": command, "plan": wanted}).encode())
        self._games.seek(0)
        kept, first = 0, 2 * plan.pairs[0] + 1
        for number in range(first, first + 2 * len(plan.pairs), 2):
            lines = self._games.readline(), self._games.readline()
            if not lines[1].endswith(b"\n"):
                break
            yield [self._read(line, number + side) for side, line in enumerate(lines)]
            kept = self._games.tell()
        self._games.truncate(kept)

    def add(self, played: Played) -> None:
        for game, record in zip(played.games, played.records, strict=True):
            self._write(game.record, record)
        lines = memoryview(msgspec.json.Encoder().encode_lines(played.games))
        while lines:  # Past the buffer, which would try again on closing if the disk is full.
            lines = lines[os.write(self._games.fileno(), lines) :]
        os.fsync(self._games.fileno())

    def close(self) -> None:
        self._games.close()

    def _check_plan(self, wanted: dict[str, object]) -> None:
        try:
            saved = json.loads((self._path / PLAN).read_bytes())
            command, plan = saved["command"], dict(saved["plan"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise BadPlan(
                f"{self._path} has games but no readable {PLAN}: choose another --out"
            ) from None
        if changed := [key for key in wanted if plan.get(key) != wanted[key]]:
            raise BadPlan(
                f"{self._path} holds a different run (it differs in: {', '.join(changed)}). "
                f"Choose another --out, or resume it with: {command}"
            )

    def _read(self, line: bytes, number: int) -> Game:
        where = f"{self._path / GAMES} is damaged where game {number} should be"
        advice = "delete the lines from there on to play them again"
        try:
            game = msgspec.json.decode(line, type=Game)
        except ValueError:
            raise BadPlan(f"{where}: {advice}") from None
        if game.number != number:
            raise BadPlan(f"{where}: {advice}")
        return game

    def _write(self, name: str, data: bytes) -> None:
        """Write a file whole or not at all."""
        unfinished = self._path / ".unfinished"
        with unfinished.open("wb") as file:
            file.write(data + b"\n")
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(self._path / name)
