"""Choosing the app and its edges from the settings: SQLite, PostgreSQL, or that with Redis."""

from functools import partial
from pathlib import Path
from random import SystemRandom
from typing import NamedTuple

from patternhall.server.adapters.db.sqlite import Sqlite, backups_of
from patternhall.server.adapters.db.threaded_store import ThreadedStore
from patternhall.server.adapters.extra import cluster_extra
from patternhall.server.adapters.net import push_client
from patternhall.server.adapters.process.reactor_clock import Reactor, ReactorClock
from patternhall.server.app import App, ClusterEdges
from patternhall.server.base.metrics import Metrics
from patternhall.server.cluster.bus import Bus, NoBus
from patternhall.server.config.settings import Settings
from patternhall.server.config.site import Site
from patternhall.server.config.word_file import read_words
from patternhall.server.store import meta
from patternhall.server.store.interface import Change


class Assembly(NamedTuple):
    app: App
    clock: ReactorClock
    store: ThreadedStore
    where: str
    """Of the data, fit for a log."""


def assemble(settings: Settings, reactor: Reactor, metrics: Metrics, folder: Path) -> Assembly:
    """Build the app and its edges from the settings. Raises CannotStart or BadSetting."""
    clock, words = ReactorClock(reactor, metrics), read_words(settings.blocked_words)
    post = partial(push_client.post, reactor)
    if not settings.database:
        store = ThreadedStore(reactor, Sqlite(folder, backups_of(settings)), metrics)
        # For the backups. A full disk must not stop the start, so nothing waits for it.
        store.commit(Change((), partial(meta.set_site, new=Site.of(settings)), lambda _: None))
        app = App(settings, clock, store, SystemRandom(), metrics, blocked_words=words, post=post)
        return Assembly(app, clock, store, str(folder))

    with cluster_extra("--database"):
        from patternhall.server.adapters.db.postgres import Postgres
        from patternhall.server.adapters.db.postgres_leases import PostgresLeases

    bus = redis_bus(reactor, settings.redis) if settings.redis else NoBus()
    database = Postgres(settings.database)
    leases = PostgresLeases(reactor, database, alone=not settings.redis)
    store = ThreadedStore(reactor, database, metrics)
    edges = ClusterEdges(leases, bus)
    app = App(
        settings, clock, store, SystemRandom(), metrics, edges, blocked_words=words, post=post
    )
    return Assembly(app, clock, store, database.where)


def redis_bus(reactor: Reactor, url: str) -> Bus:
    with cluster_extra("--redis"):
        from patternhall.server.adapters.net.redis_bus import RedisBus
    return RedisBus(reactor, url)
