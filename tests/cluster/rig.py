"""Real nodes on a real PostgreSQL, with a fake clock and a bus that does as the test says."""

from random import Random

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.adapters.db.postgres import Postgres
from patternhall.server.agenda.push.courier import post_nowhere
from patternhall.server.app import App, ClusterEdges
from patternhall.server.base.metrics import Metrics
from patternhall.server.cluster.messages import WORKERS
from patternhall.server.cluster.worker_agent import WorkerAgent
from patternhall.server.config.settings import Settings
from patternhall.server.store.interface import settle
from tests.support.cluster_fakes import HOP, FakeBroker, FakeBus, ProcessClock
from tests.support.fakes import FakeClient, FakeClock, FakeStore, FakeWorker

FAKE_NOW = """
    CREATE FUNCTION now() RETURNS timestamptz LANGUAGE sql STABLE
    AS $$ SELECT to_timestamp(current_setting('fake.now')::float) $$
"""


class NodeStore(FakeStore):
    """Also the node's `LeaseStore`."""

    def __init__(self, rig, clock):
        self._rig, self.postgres = rig, Postgres(rig.url)
        super().__init__(clock, self.postgres.connect(), HOP)
        self.cut_off = False

    @property
    def fenced(self):
        return self.postgres.fenced

    @property
    def reachable(self):
        return not (self.cut_off or self._rig.database_down)

    def act_for(self, node):
        self.postgres.node, self.postgres.fenced = node, False

    def run(self, work):
        def at_fake_time(sql):
            sql.execute("SELECT set_config('fake.now', ?, false)", (str(self.clock.now()),))
            return work(sql)

        return self.read(at_fake_time)

    def read(self, work):
        if self.reachable:
            return super().read(work)
        failed = Deferred()
        self.clock.later(HOP, lambda: settle(failed, unavailable()))
        return failed

    def write(self, group):
        try:
            if self.reachable:
                return self.postgres.commit(self.database, group)
        except Exception as problem:
            self._rig.failed_commits.append(problem)
            if not self.postgres.keeps(self.database):
                self.database = self.postgres.connect()
        return [unavailable() for _ in group]


class Member:
    """One node, which a FakeClient can connect to."""

    def __init__(self, rig, workers):
        self._rig, self.clock, self.own_clock = rig, rig.clock, ProcessClock(rig.clock)
        self.store, self.bus = NodeStore(rig, self.own_clock), FakeBus(rig.broker, self.own_clock)
        rng = Random(rig.rng.random())
        edges = self.own_clock, self.store, rng, Metrics(), ClusterEdges(self.store, self.bus)
        self.app = App(rig.settings, *edges, on_bug=rig.bugs.append, post=rig.post)
        self.workers = [FakeWorker(self.own_clock, self.app.jobs) for _ in range(workers)]
        rig.wait(self.app.start())

    def player(self, address="192.0.2.1", **hello):
        return FakeClient(self, address).hello(**hello)

    def metric(self, name, **labels):
        return self.app.context.metrics.registry.get_sample_value(f"patternhall_{name}", labels)

    def freeze(self):
        self.own_clock.frozen = True

    def thaw(self):
        self.own_clock.thaw()
        self.clock.advance()

    def stop(self):
        self.app.stop_work()
        self.clock.advance(10 * HOP)
        self._rig.wait(self.app.leave())
        self.app.say_goodbye()
        self.freeze()


class Rig:
    def __init__(self, url, seed=0, post=post_nowhere, **settings):
        self.post = post
        # With PostgreSQL's own functions last in the search path, leases run on the fake clock.
        self.url, self.settings = url + ",pg_catalog%20-cfake.now%3D0", Settings(**settings)
        self.clock, self.rng = FakeClock(), Random(seed)
        self.members, self.bugs, self.failed_commits = [], [], []
        self.broker = FakeBroker()
        self.buses = self.broker.buses
        self.database_down = False
        self.sql = Postgres(url).connect()
        self.sql.execute(FAKE_NOW)

    def add(self, count, workers=1):
        self.members += [Member(self, workers) for _ in range(count)]
        self.clock.advance(1)
        return self.members[-count:]

    def wait(self, coroutine):
        outcomes = []
        Deferred.fromCoroutine(coroutine).addBoth(outcomes.append)
        self.until(lambda: outcomes)
        if hasattr(outcomes[0], "raiseException"):
            outcomes[0].raiseException()
        return outcomes[0]

    def until(self, check, seconds=30):
        """How long it took."""
        began = self.clock.now()
        while not check():
            assert self.clock.step(began + seconds), "it never happened"
        return self.clock.now() - began

    def owner(self, room):
        (owner,) = self.sql.execute("SELECT owner FROM rooms WHERE code = ?", (room,)).fetchone()
        return next((m for m in self.members if m.app.peers.me == owner), None)

    def close(self):
        self.sql.close()
        for member in self.members:
            member.store.database.close()


def add_machine(rig, name, delay=0.0):
    clock = ProcessClock(rig.clock)
    bus = FakeBus(rig.broker, clock)
    lender = WorkerAgent(clock, bus, name)
    rig.wait(bus.open([name, WORKERS], lender))
    return FakeWorker(clock, lender, delay)
