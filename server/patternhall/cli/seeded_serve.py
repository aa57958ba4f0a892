"""The soak's own server, whose deals and AI follow from a seed: `python -m … SEED GAMES FLAG…`.

This is no subcommand, and no setting of `serve` leads here. It listens on loopback only.
GAMES is a folder in which the soak keeps a file for each player, with the number of their game.
"""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from patternhall.cli import serve
from patternhall.cli.failure import Failure
from patternhall.protocol.jobs import Task, Turn
from patternhall.server.app import App
from patternhall.server.rooms.create import RoomSpec

BY_TIMING = ("time_ms", "rivals")
"""The fields of a view that differ when the same game is played again."""


class Script:
    def __init__(self, seed: str, games: Path) -> None:
        self._seed, self._games = seed, games

    def direct(self, app: App) -> None:
        app.admission.dealer, app.jobs.seed_of = self._dealer, self._job_seed

    def _dealer(self, spec: RoomSpec) -> Random:
        players = spec.creator, *(seat.id for seat in spec.seats if seat)
        files = (self._games / player for player in players if player)
        number = next((file.read_text() for file in files if file.exists()), "")
        rematch = bool(spec.reserved) and not (spec.challenge or spec.tournament)
        return Random(f"deal {self._seed} {number} {rematch}")

    def _job_seed(self, task: Task) -> int:
        position = None
        if isinstance(task, Turn):
            view = {name: value for name, value in task.view.items() if name not in BY_TIMING}
            position = json.dumps([task.seat, view], sort_keys=True)
        return Random(f"job {self._seed} {position}").getrandbits(48)


def main(seed: str, games: str, *flags: str) -> int:
    parser = ArgumentParser()
    serve.configure(parser)
    arguments = parser.parse_args([*flags, "--host", "127.0.0.1"])
    try:
        return serve.run(arguments, Script(seed, Path(games)).direct)
    except Failure as failure:
        sys.exit(f"patternhall: {failure}")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
