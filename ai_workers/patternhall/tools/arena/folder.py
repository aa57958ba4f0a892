"""Writing the folder of `--out`: the plan, a line for each game, the records and the page.

Each pairing's pairs are written in order, their records before their lines. So after any stop the
whole pairs in `games.jsonl` are the start of every pairing, and what follows them is played again.
"""

import fcntl
import os
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from patternhall.tools.arena.entrants import BadPlan
from patternhall.tools.arena.kept import GAMES, PLAN, KeptRun, Saved, SavedPlan, read_run
from patternhall.tools.arena.pairs import Game, Played, record_name
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.programs import checksum, checksums

PAGE = "index.html"


class Folder:
    """The folder that keeps a run. Everything here may raise OSError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        (path / "records").mkdir(parents=True, exist_ok=True)
        self._lock = os.open(path, os.O_RDONLY)
        self.notes: list[str] = []
        """What the user should know about the games that are kept."""

    def resume(self, plan: Plan, command: str, redo_changed: bool) -> list[list[Game]]:
        """Take the folder for a plan, and give the pairs that it keeps. Raises BadPlan."""
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadPlan(f"another arena is writing to {self._path}") from None
        games, began = self._path / GAMES, version("patternhall")
        kept = read_run(self._path) if games.exists() and games.stat().st_size else None
        files = {player.name: checksums(player) for player in plan.players}
        pairs = []
        if kept and kept.pairs:
            kept.check_continued_by(plan)
            pairs = self._still_true(kept, redo_changed)
            if pairs and kept.saved.plan.version != began:
                began = kept.saved.plan.version
                self.notes.append(f"version {began} played the first of the kept games")
            if unknown := sorted(n for n in kept.players - {*kept.saved.checksums} if files[n]):
                self.notes.append(f"it kept no checksums of the files of {', '.join(unknown)}")
        (self._path / PAGE).unlink(missing_ok=True)
        # The games go first: if we stop here, dropped ones must not pass for those of new files.
        self._write(GAMES, _lines(game for pair in pairs for game in pair))
        self._saved = Saved(command, SavedPlan(**asdict(plan), version=began), files)
        self._write(PLAN, msgspec.json.encode(self._saved) + b"\n")
        self.next_number = pairs[-1][1].number + 1 if pairs else 2 * plan.pairs[0] + 1
        return pairs

    def add(self, played: Played) -> list[Game]:
        """Keep a pair under the next two numbers, and give its games with those.

        Raises BadPlan if a player's program has been changed since the run began.
        """
        for name in played.games[0].players:
            for path, before in list(self._saved.checksums[name].items())[:1]:
                if checksum(path) != before:
                    raise BadPlan(f"{path} was changed during the run")
        games: list[Game] = []
        for game, record, outputs in zip(*played, strict=True):
            number = self.next_number + len(games)
            deal = number - 1 if self._saved.plan.contest else game.deal
            games.append(replace(game, number=number, deal=deal, record=record_name(number)))
            self._write(record_name(number), record + b"\n")
            self._keep_outputs(games[-1], outputs)
        with (self._path / GAMES).open("ab") as lines:
            lines.write(_lines(games))
            lines.flush()
            os.fsync(lines.fileno())
        self.next_number += len(games)
        return games

    def write_page(self, html: str) -> None:
        self._write(PAGE, html.encode())

    def close(self) -> None:
        os.close(self._lock)

    def _still_true(self, kept: KeptRun, redo_changed: bool) -> list[list[Game]]:
        """Give the pairs whose players' files are unchanged. Raises BadPlan."""
        changed = kept.changed_files()
        if changed and not redo_changed:
            paths = ", ".join(dict.fromkeys(path for each in changed.values() for path in each))
            raise BadPlan(
                f"{paths} has changed since the games in {self._path} were played. Choose another "
                f"--out, or add --redo-changed to drop the games of {', '.join(changed)} and play "
                "them again"
            )
        pairs = []
        for pair in kept.pairs:
            if changed.keys().isdisjoint(pair[0].players):
                pairs.append(pair)
                continue
            for game in pair:
                (self._path / record_name(game.number)).unlink(missing_ok=True)
                self._keep_outputs(game, ("", ""))
        if changed:
            dropped = 2 * (len(kept.pairs) - len(pairs))
            self.notes.append(f"dropped {dropped} games of {', '.join(changed)}")
        return pairs

    def _keep_outputs(self, game: Game, outputs: Iterable[str]) -> None:
        for seat, (name, output) in enumerate(zip(game.players, outputs, strict=True)):
            author = re.sub(r"[^\w-]+", "_", name)[-60:]
            log = self._path / "logs" / author / f"{game.number:06}-{seat}.txt"
            if output:
                log.parent.mkdir(parents=True, exist_ok=True)
                log.write_text(output + "\n", encoding="utf-8")
            else:
                log.unlink(missing_ok=True)

    def _write(self, name: str, data: bytes) -> None:
        """Write a file whole or not at all."""
        unfinished = self._path / ".unfinished"
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(self._path / name)


def _lines(games: Iterable[Game]) -> bytes:
    return msgspec.json.Encoder().encode_lines(games)
