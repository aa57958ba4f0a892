from contextlib import closing

import pytest

from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.store import leases
from patternhall.server.store.interface import Change
from tests.support.services import postgres  # noqa: F401


class Opened:
    """One connection to a real database, through its adapter."""

    def __init__(self, database):
        self.database, self.sql = database, database.connect()

    def commit(self, *changes):
        """Each change is its rows and its work."""
        return self.database.commit(self.sql, [Change(*change, None) for change in changes])

    def write(self, function, *arguments):
        (outcome,) = self.commit(((), lambda sql: function(sql, *arguments)))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def read(self, function, *arguments):
        return function(self.sql, *arguments)

    def close(self):
        self.sql.close()


@pytest.fixture
def open_node(postgres):  # noqa: F811
    """Opens this test's PostgreSQL database as one more node."""
    from patternhall.server.adapters.db.postgres import Postgres

    url, opened = postgres.new_database(), []

    def open_node(name):
        opened.append(Opened(Postgres(url)))
        opened[-1].database.node = name
        opened[-1].read(leases.enrol, name, 3600, True)
        return opened[-1]

    open_node.url = url
    yield open_node
    for node in opened:
        node.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    if request.param == "postgresql":
        yield request.getfixturevalue("open_node")("a")
    else:
        with closing(Opened(Sqlite(tmp_path))) as opened:
            yield opened
