"""Reading the run that a folder keeps, and judging whether a plan continues it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from patternhall.tools.arena.entrants import BadPlan
from patternhall.tools.arena.pairs import Game
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.programs import Checksums, checksum

PLAN, GAMES = "run.json", "games.jsonl"
FIXED = ("game", "seed", "options", "sprt", "move_ms", "replay", "contest", "wrap")
"""The settings that a kept game depends on."""


class SavedPlan(Plan, frozen=True):
    version: str = ""
    """That of the Patternhall which began the run."""


class Saved(Struct, frozen=True):
    """What `run.json` holds."""

    command: str
    plan: SavedPlan
    checksums: dict[str, Checksums] = {}
    """By player. Version 1.1.0 kept none."""


@dataclass(frozen=True)
class KeptRun:
    path: Path
    saved: Saved
    pairs: list[list[Game]]

    @property
    def players(self) -> set[str]:
        """The names of those who have played."""
        return {name for first, _ in self.pairs for name in first.players}

    def check_continued_by(self, plan: Plan) -> None:
        """Raise BadPlan unless this plan would have played every kept game, and in the same way."""
        before = self.saved.plan
        fixed = (*FIXED, "players", "gauntlet") if plan.replay else FIXED
        differences = [key for key in fixed if getattr(before, key) != getattr(plan, key)]
        played = self.players
        gone = [p.name for p in before.players if p.name in played and p not in plan.players]
        met = Counter(frozenset(first.players) for first, _ in self.pairs)
        names = [player.name for player in plan.players]
        if gone:
            differences.append(f"the player {', '.join(gone)}")
        elif met.keys() - {frozenset((names[a], names[b])) for a, b in plan.pairings}:
            differences.append("gauntlet")
        if max(met.values()) > plan.deals:
            differences.append(f"games, of which it has {2 * max(met.values())} a pairing")
        if differences:
            raise BadPlan(
                f"{self.path} holds a different run (it differs in: {', '.join(differences)}). "
                f"Choose another --out, or resume it with: {self.saved.command}"
            )

    def changed_files(self) -> dict[str, list[str]]:
        """List, by player, the files that are no longer those with which it played."""
        played = self.players
        changed = {
            name: [path for path, before in files.items() if checksum(path) != before]
            for name, files in self.saved.checksums.items()
            if name in played
        }
        return {name: paths for name, paths in changed.items() if paths}


def read_run(path: Path) -> KeptRun:
    """Read a folder's plan and whole pairs. Raises BadPlan or OSError."""
    try:
        saved = msgspec.json.decode((path / PLAN).read_bytes(), type=Saved)
    except (FileNotFoundError, ValueError):
        raise BadPlan(f"{path} has no readable {PLAN}, so it is no arena's folder") from None
    plan, pairs, met = saved.plan, list[list[Game]](), Counter[frozenset[str]]()
    names = {player.name for player in plan.players}
    with (path / GAMES).open("rb") as lines:
        for both in zip(lines, lines, strict=False):
            if not both[1].endswith(b"\n"):
                break
            pair, last = _read_pair(both, names), pairs[-1][1].number if pairs else 0
            pairing = frozenset(pair[0].players if pair else ())
            in_turn = plan.contest or plan.replay or (pair and pair[0].deal == met[pairing])
            if not (pair and in_turn and pair[0].number > last):
                raise BadPlan(
                    f"{path / GAMES} is damaged at line {2 * len(pairs) + 1} or the next: "
                    "delete the lines from there on to play them again"
                )
            pairs.append(pair)
            met[pairing] += 1
    return KeptRun(path, saved, pairs)


def _read_pair(lines: tuple[bytes, bytes], names: set[str]) -> list[Game]:
    """Read two lines as a pair of games, or give no games if they are not one."""
    try:
        first, second = (msgspec.json.decode(line, type=Game) for line in lines)
    except ValueError:
        return []
    swapped = first.players == second.players[::-1] and len(names & set(first.players)) == 2
    return [first, second] if swapped and second.number == first.number + 1 else []
