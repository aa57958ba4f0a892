"""One seed's run: a time of faults, a time in which every game must finish, and the last checks."""

import logging
from collections import Counter
from contextlib import closing, contextmanager
from itertools import count
from random import Random
from shlex import quote
from typing import NamedTuple

from patternhall.server.config.settings import Settings
from tests.simulation.admin import Admin
from tests.simulation.checks.check import Violation
from tests.simulation.checks.checker import Checker
from tests.simulation.edges.database import ClusterDatabase, Database
from tests.simulation.faults import Faults
from tests.simulation.scenarios import tournaments
from tests.simulation.scenarios.catalogue import SCENARIOS
from tests.simulation.server import Server
from tests.support.cluster_fakes import HOP, FakeBroker
from tests.support.fakes import FakeClock

PATIENCE_SECONDS = 4 * 3600
WATCH_SECONDS = 14
"""An owner looks at the rooms of a node that it has lost once more, 10 s after missing it."""
MAX_STEPS = 300_000
"""Far more than any seed needs, so that a server which spins is reported and not waited for."""


class UnknownName(Exception):
    """A name was given that is no fault or scenario."""


class Report(NamedTuple):
    digest: str
    """Of every byte that a client was sent, with its time and its connection."""
    faults: Counter
    seen: Counter
    """What happened: modes played, kinds of move, endings and replies."""


def simulate(seed, cluster=False, only=(), trace=None):
    """Runs one seed to its end. Raises Violation.

    With `only`, the run has just the faults (many of them) and occasional scenarios that it names.
    `trace` is called with a line for each thing that happens.
    """
    with _no_logs():
        sim = Simulation(seed, cluster, only, trace)
        try:
            with closing(sim.database):
                return sim.run()
        except Violation as violation:
            flags = ["--cluster"] * cluster + [f'--only "{name}"' for name in only] + ["--trace"]
            violation.add_note(f"  make simulate SEEDS=1 FROM={seed} ARGS={quote(' '.join(flags))}")
            raise


@contextmanager
def _no_logs():
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


class Simulation:
    def __init__(self, seed, cluster, only, trace):
        self._only = only
        self.rng, self.clock, self.cluster = Random(seed), FakeClock(), cluster
        if self.rng.random() < 0.2:
            self.clock.wall_offset_ms += 12 * 3_600_000 - self.rng.randrange(60_000)  # Midnight.
        self.settings = Settings(time_scale=self.rng.choice([1.0, 1.0, 1.0, 4.0]))
        self.faults = Faults(self.rng, self.clock, cluster, only)
        self._names = set(self.faults.chances)
        self.database = ClusterDatabase(self.clock) if cluster else Database()
        self.broker = FakeBroker()
        self.checker = Checker(self, trace)
        self.admin = Admin(self)
        self.servers, self.players = [], []
        self.rematches_left = self.rng.choice([0, 0, 1, 2])
        self._size = self.rng.randint(2, 3) if cluster else 1
        self._server_numbers = count(1)
        self._steps = 0

    def run(self):
        for _ in range(self._size):
            self._start_server()
        for scenario in SCENARIOS:
            scenario(self)
        if unknown := set(self._only) - self._names:
            raise UnknownName(f"this run has no {sorted(unknown)}: use {sorted(self._names)}")
        self._plan_faults()
        self._pass(self.faults.end_at - self.clock.now())
        self._settle()

        self.checker.observed.final = True
        for player in self.players:
            for request in ("history", "profile", "lobby"):
                player.ask(request)
        self._settle()
        for player in self.players:
            player.client.switch_off()
        last_timer_at = self.faults.disturbed_until + WATCH_SECONDS
        self._pass(max(1, last_timer_at - self.clock.now()))

        self.checker.finish()
        return Report(self.checker.digest.hexdigest(), self.faults.struck, self.checker.seen)

    def has(self, scenario, chance):
        """Tells whether this run has a scenario that only some have."""
        self._names.add(scenario)
        return scenario in self._only if self._only else self.rng.random() < chance

    def pick_server(self):
        """Picks a server, if any answers, like a balancer that is sometimes late to see a drain."""
        running = [server for server in self.servers if server.running]
        if self.rng.random() < 0.8:
            running = [server for server in running if not server.draining] or running
        return self.rng.choice(running) if running else None

    def replace(self, server):
        """Starts another server, after a while, for one that has ended."""
        self.servers.remove(server)
        self.clock.later(self.faults.disturb(self.faults.duration(0.2, 100)), self._start_server)

    def cut_the_bus(self):
        """Takes one node or all off the bus, for about as long as a turn."""
        seconds = self.faults.duration(4, 40)
        for server in self.rng.choice([self.servers, [self.rng.choice(self.servers)]]):
            server.lose_bus(seconds)

    def _start_server(self):
        self.servers.append(Server(self, f"server {next(self._server_numbers)}"))

    def _plan_faults(self):
        rng, faults, duration = self.rng, self.faults, self.faults.duration

        def to_one(fault, strike):
            faults.at_random(fault, lambda: self.servers and strike(rng.choice(self.servers)))

        def to_all(fault, strike):
            def each():
                seconds = duration(0.5, 100)
                for server in self.servers:
                    strike(server, seconds)

            faults.at_random(fault, each)

        to_one("crash", Server.crash)
        to_one("graceful stop", Server.stop)
        to_one("store outage", lambda s: s.store.go_down(duration(0.5, 100), rng.random() < 0.5))
        if self.cluster:
            to_one("freeze", lambda server: server.freeze(duration(1, 100)))
            to_one("drain", lambda server: server.drain(duration(0.5, 30)))
            to_one("node off the bus", lambda server: server.lose_bus(duration(0.5, 100)))
            to_all("bus outage", Server.lose_bus)
            to_all("database outage", self._lose_database)
            self.broker.loses, self.broker.delay = self._bus_loses, self._bus_delay

    def _lose_database(self, server, seconds):
        self.database.disconnect(server.name)
        server.store.go_down(seconds, True)

    def _bus_loses(self, message):
        if lost := self.faults.strikes("lost bus message"):
            self.faults.disturb()
            self.checker.note("bus", "loses a message")
        return lost

    def _bus_delay(self):
        if self.faults.strikes("slow bus message"):
            self.checker.note("bus", "holds a message up")
            return self.faults.disturb(self.faults.duration(0.05, 5))
        return HOP

    def _pass(self, seconds):
        until, step, review = self.clock.now() + seconds, self.clock.step, self.checker.review
        try:
            while step(until):
                review()
                self._steps += 1
                if self._steps > MAX_STEPS:
                    raise Violation("liveness", f"the server never rests, and {self._unfinished()}")
        except Violation:
            raise
        except Exception as bug:
            raise Violation("internal error", repr(bug)) from bug
        self.clock.advance(until - self.clock.now())

    def _settle(self):
        give_up_at = self.clock.now() + PATIENCE_SECONDS
        while unfinished := self._unfinished():
            if self.clock.now() > give_up_at:
                self.checker.observed.check_all_answered()
                raise Violation("liveness", f"long after the last fault, {unfinished}")
            self.admin.close_stuck_rooms()
            self._pass(2)

    def _unfinished(self):
        for log in self.checker.observed.logs.values():
            if not log.state.over:
                return f"room {log.code} is still {log.state.status}"
        for player in self.players:
            if not player.idle:
                return f"{player.client.name} waits for {[*player.rooms, *player.client.pending]}"
        if tournament := tournaments.unfinished(self):
            return tournament
        if self.admin.pending:
            return "an admin command has no answer"
        if any(c.half_open for server in self.servers for c in server.connections):
            return "a connection is half open"
        if sum(server.running for server in self.servers) < self._size:
            return "a server is down"
        return None if self.checker.observed.steady() else "a fault goes on"
