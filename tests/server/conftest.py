import pytest

from tests.support.fakes import Stage


@pytest.fixture
def make_stage():
    """Stages whose store is slow enough for things to overlap, and which must report no bug."""
    stages = []

    def make(store_delay=0.01, **settings):
        stages.append(Stage(store_delay=store_delay, **settings))
        return stages[-1]

    yield make
    for stage in stages:
        for bug in stage.bugs:
            raise bug


@pytest.fixture
def stage(make_stage):
    return make_stage()
