"""Pattern King's `hard` against that of an earlier commit: who wins, and at what cost."""

import os
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from random import Random
from typing import IO

from msgspec import msgpack

from benchmarks.peers.earlier import FIRST_RELEASE, checked_out
from benchmarks.rig.figures import Figure
from patternhall.engine.match import Match
from patternhall.engine.mode import Setup
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.protocol import jobs
from patternhall.server.adapters.process.workers import COMMAND
from patternhall.server.rooms.ai_seats import turn_task
from patternhall.tools.arena.strength import Pair, Tally
from patternhall.tools.load.generator import InvalidRun

BUDGET_MS = 600_000
"""Never used up, so that neither side is weakened by a slow or busy machine."""


class Worker:
    """A real worker process."""

    def __init__(self, tasks: IO[bytes], outcomes: IO[bytes]) -> None:
        self._tasks, self._outcomes = tasks, outcomes
        self.cpu_ms = 0.0
        self._read()

    def choose(self, task: jobs.Turn, seed: int) -> jobs.Plain:
        job = msgpack.encode(jobs.Job(1, task, seed, BUDGET_MS))
        self._tasks.write(len(job).to_bytes(4) + job)
        self._tasks.flush()
        outcome = jobs.decode_outcome(self._read())
        if not isinstance(outcome.answer, jobs.Choice):
            raise InvalidRun(f"the AI failed: {outcome.answer}")
        self.cpu_ms += outcome.cpu_us / 1000
        return outcome.answer.action

    def _read(self) -> bytes:
        return self._outcomes.read(int.from_bytes(self._outcomes.read(4)))


async def run(deals: int = 200, against: str = FIRST_RELEASE) -> AsyncIterator[Figure]:
    tally = Tally()
    with checked_out(against) as path, worker() as ours, worker(PYTHONPATH=path) as theirs:
        for number in range(deals):
            margins = margin((ours, theirs), number), -margin((theirs, ours), number)
            first, second = (0.5 if lead == 0 else float(lead > 0) for lead in margins)
            tally.add(Pair((first, second), margins))
    yield Figure("games won", tally.wins)
    yield Figure("games drawn", tally.draws)
    yield Figure("games lost", tally.losses)
    yield Figure("score", 100 * tally.score, "%", at_least=50)
    yield Figure("    its 95% interval, from", 100 * tally.interval().low, "%")
    yield Figure("    to", 100 * tally.interval().high, "%")
    yield Figure("CPU a game", ours.cpu_ms / tally.games, "ms")
    yield Figure(f"{against}: CPU a game", theirs.cpu_ms / tally.games, "ms")
    yield Figure(f"{against}'s CPU ÷ ours", theirs.cpu_ms / ours.cpu_ms, "×", at_least=3)


@contextmanager
def worker(**environment: str) -> Iterator[Worker]:
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, env=os.environ | environment) as child:
        assert child.stdin
        assert child.stdout
        yield Worker(child.stdin, child.stdout)


def margin(seats: tuple[Worker, Worker], deal_number: int) -> int:
    """Seat 0's lead at the end of one game."""
    rng, options = Random(f"rival {deal_number}"), DUEL.options({}, False)
    match = Match.start(DUEL, DUEL.deal(rng, options), Setup(options, ("hard", "hard")))
    while match.result is None:
        seat = 0 if match.prompt(0) else 1
        action = seats[seat].choose(turn_task(match, seat, "hard", 0), rng.getrandbits(48))
        match, _ = match.fold({"type": "act", "at_ms": 0, "seat": seat, "action": action})
    first, second = match.result["scores"]
    return (first or 0) - (second or 0)
