import pytest

from tests.support.services import postgres, redis  # noqa: F401


@pytest.fixture
def make_rig(postgres):  # noqa: F811
    from tests.cluster.rig import Rig

    rigs = []

    def make(**settings):
        rigs.append(Rig(postgres.new_database(), **settings))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.close()
        if rig.bugs:
            raise rig.bugs[0]


@pytest.fixture
def rig(make_rig):
    return make_rig()
