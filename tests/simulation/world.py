"""One seed's run: a storm, a calm in which every game must finish, and the final count."""

import logging
from collections import Counter
from contextlib import closing, contextmanager
from random import Random
from typing import NamedTuple

from patternhall.server.config.settings import Settings
from tests.simulation.checks import endings
from tests.simulation.checks.referee import Referee
from tests.simulation.checks.violation import Violation
from tests.simulation.network import HALF_OPEN_SECONDS
from tests.simulation.plans import make_plans
from tests.simulation.process import Process
from tests.simulation.weather import Weather
from tests.support.fakes import FakeClock, memory_database

PATIENCE_SECONDS = 4 * 3600
MAX_STEPS = 300_000
"""Far more than any seed needs, so that a server which spins is reported and not waited for."""


class Report(NamedTuple):
    digest: str
    """Of every byte that the server sent, with its time and its connection."""
    faults: Counter
    seen: Counter
    """What happened: modes played, kinds of move, endings and replies."""


def simulate(seed, trace=None):
    """Raises Violation. `trace` is called with a line for each thing that happens."""
    with _no_logs(), closing(memory_database()) as database:
        try:
            return World(seed, database, trace).run()
        except Violation as violation:
            violation.add_note(f"  make simulate SEEDS=1 FROM={seed} ARGS=--trace")
            raise


@contextmanager
def _no_logs():
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


class World:
    def __init__(self, seed, database, trace):
        self.rng, self.clock, self.database = Random(seed), FakeClock(), database
        if self.rng.random() < 0.2:
            self.clock.wall_offset_ms += 12 * 3_600_000 - self.rng.randrange(60_000)  # Midnight.
        self.settings = Settings(time_scale=self.rng.choice([1.0, 1.0, 1.0, 4.0]))
        self.weather = Weather(self.rng, self.clock)
        self.referee = Referee(self.clock, database, self.settings.time_scale, trace)
        self.players = []
        self._rematches = self.rng.choice([0, 0, 1, 2])
        self._steps = 0
        self._boot()

    def run(self):
        make_plans(self)
        self.weather.now_and_then("crash", lambda: self.process.crash())
        self.weather.now_and_then("graceful stop", lambda: self.process.stop())
        self.weather.now_and_then("store outage", lambda: self.process.store.go_down())
        self._pass(self.weather.calm_at - self.clock.now())
        self._settle()

        self.referee.final = True
        for player in self.players:
            for request in ("history", "profile", "lobby"):
                player.ask(request)
        self._settle()
        self._pass(HALF_OPEN_SECONDS)
        for player in self.players:
            player.device.switch_off()
        self._pass(1)

        self.referee.replies.check_all_answered()
        endings.check_store(self.referee.ledger, self.database)
        endings.check_nothing_left(self.process)
        return Report(self.referee.digest.hexdigest(), self.weather.struck, self.referee.seen)

    def wants_rematch(self):
        self._rematches -= 1
        return self._rematches >= 0

    def process_ended(self):
        self.clock.later(self.weather.spell(0.2, 100), self._boot)

    def _boot(self):
        self.referee.booted()
        self.process = Process(self)

    def _pass(self, seconds):
        until, step, review = self.clock.now() + seconds, self.clock.step, self.referee.review
        try:
            while step(until):
                review()
                self._steps += 1
                if self._steps > MAX_STEPS:
                    raise Violation("liveness", "the server never comes to rest")
        except Violation:
            raise
        except Exception as bug:
            raise Violation("internal error", repr(bug)) from bug
        self.clock.advance(until - self.clock.now())

    def _settle(self):
        give_up_at = self.clock.now() + PATIENCE_SECONDS
        while unfinished := self._unfinished():
            if self.clock.now() > give_up_at:
                self.referee.replies.check_all_answered()
                raise Violation("liveness", f"long after the last fault, {unfinished}")
            self._pass(10)

    def _unfinished(self):
        for story in self.referee.ledger.stories.values():
            if not story.state.over:
                return f"room {story.code} is still {story.state.status}"
        for player in self.players:
            if not player.idle:
                return f"{player.device.name} waits for {[*player.rooms, *player.device.wishes]}"
        return None if self.process.listening else "the server is down"
