"""The real clock's own heap of timers, on a fake reactor."""

from functools import partial
from random import Random

import pytest
from twisted.internet.task import Clock
from twisted.python import log

from patternhall.server.adapters.process import reactor_clock
from patternhall.server.adapters.process.reactor_clock import SPARE_TIMERS, ReactorClock
from patternhall.server.base.metrics import Metrics


@pytest.fixture
def reactor():
    return Clock()


@pytest.fixture
def metrics():
    return Metrics()


@pytest.fixture
def clock(reactor, metrics, monkeypatch):
    monkeypatch.setattr(reactor_clock.time, "monotonic", reactor.seconds)
    made = ReactorClock(reactor, metrics)
    monkeypatch.undo()
    return made


@pytest.mark.parametrize("seed", range(10))
def test_timers_ring_once_in_order_and_on_time_unless_cancelled(reactor, clock, metrics, seed):
    rng, pending, rung = Random(seed), {}, []
    for number in range(500):
        when = reactor.seconds() + rng.randrange(-1, 40)
        pending[when, number] = clock.call_at(when, partial(rung.append, (when, number)))
        if rng.random() < 0.3:
            pending.pop(rng.choice(list(pending))).cancel()
        if rng.random() < 0.3:
            reactor.advance(rng.randrange(3))
            due = sorted(key for key in pending if key[0] <= reactor.seconds())
            assert rung == due
            while rung:
                del pending[rung.pop()]
        assert metrics.registry.get_sample_value("patternhall_timers") == len(pending)
        assert len(reactor.getDelayedCalls()) <= 2


def test_a_timer_can_cancel_one_that_is_due_with_it(reactor, clock):
    rung = []
    clock.call_at(1, lambda: second.cancel())
    second = clock.call_at(1, partial(rung.append, "second"))
    clock.call_at(1, partial(rung.append, "third"))
    reactor.advance(1)
    assert rung == ["third"]


def test_a_timer_that_raises_is_reported_and_stops_no_other(reactor, clock, monkeypatch):
    rung = []
    monkeypatch.setattr(log, "err", partial(rung.append, "reported"))
    clock.call_at(1, lambda: 1 / 0)
    clock.call_at(1, partial(rung.append, "with it"))
    clock.call_at(2, partial(rung.append, "later"))
    reactor.pump([1, 1])
    assert rung == ["reported", "with it", "later"]


def test_cancelled_timers_do_not_pile_up(reactor, clock):
    rung = []
    clock.call_at(1, partial(rung.append, "kept"))
    for _ in range(5 * SPARE_TIMERS):
        clock.call_at(600, partial(rung.append, "cancelled")).cancel()
    assert len(clock._heap) < 2 * SPARE_TIMERS
    reactor.advance(600)
    assert rung == ["kept"]
