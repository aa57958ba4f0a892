"""Telling a node that has died from one that is slow, by its connections."""

from contextlib import closing

import pytest

from patternhall.server.adapters.db.postgres import Postgres
from patternhall.server.store import leases
from tests.support.wire import eventually

HOUR = 3600


@pytest.fixture
def database(postgres):
    return Postgres(postgres.new_database())


def test_only_a_node_whose_connections_closed_under_our_eyes_is_dead(database):
    with closing(database.connect()) as ours:
        with closing(database.connect()) as theirs:
            leases.sign(theirs, "silent.1")
            leases.enrol(theirs, "silent.1", HOUR, True)
            assert leases.expire_dead(ours, HOUR) == []
        gone = "SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name LIKE '% silent.1'"
        eventually(lambda: ours.execute(gone).fetchone()[0])

        with closing(database.connect()) as after_a_restart:
            assert leases.expire_dead(after_a_restart, HOUR) == []
        assert leases.expire_dead(ours, HOUR) == ["silent.1"]
        assert leases.evict(ours) == ["silent.1"]
