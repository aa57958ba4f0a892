"""The cycle collector is all but off, so play must leave it nothing, and it must catch the rest."""

import gc
import sys
import weakref
from collections import Counter

import pytest

from patternhall.server.adapters.process import garbage
from patternhall.server.adapters.process.garbage import FEW, FEW_EVERY, Collector
from tests.server.play import KING, on_turn, play_king, seated_pair


@pytest.fixture(autouse=True)
def collector_off():
    gc.collect()
    gc.freeze()
    gc.disable()
    yield
    gc.enable()
    gc.unfreeze()


def cycles():
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    found = Counter(type(each).__name__ for each in gc.garbage)
    gc.garbage.clear()
    return found


class Knot:
    def __init__(self):
        self.me = self


def test_games_leave_no_cycles_however_they_end(stage):
    room, *pair = seated_pair(stage)
    on_turn(room, *pair)[0].act(room, "pass")
    assert pair[0].error("act", room=room, prompt=99, action={"type": "pass"}) == "stale"
    pair[0].create(KING, "duel", seats=["ai:easy", "ai:easy"])
    play_king(pair[0], pair[0].create(KING, "high-score"))
    against_the_ai = pair[1].create(seats=["me", "ai:easy"])
    stage.workers[0].delay = 1
    pair[1].until(against_the_ai, lambda update: update["view"]["turn"] == 1)
    pair[1].ok("resign", room=against_the_ai)
    for player in pair:
        player.close()
    stage.clock.advance(3600)
    assert len(stage.app.rooms) == 0
    assert not {"Room", "Session", "RoomState", "PendingMove", "Refusal"} & set(cycles())


def test_a_server_that_holds_few_is_collected_now_and_then():
    collector, knot = Collector(lambda: FEW), weakref.ref(Knot())
    for _ in range(FEW_EVERY - 1):
        collector.check()
    assert knot()
    collector.check()
    assert not knot()


def test_a_full_server_is_collected_only_when_its_heap_outgrows_it(monkeypatch):
    held, blocks = 0, 100_000
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: blocks)
    collector, knot = Collector(lambda: held), weakref.ref(Knot())
    held = 15_000
    blocks += held * garbage.BLOCKS_EACH
    for _ in range(FEW_EVERY):
        collector.check()
    assert knot()

    blocks *= 3
    collector.check()
    assert not knot()

    knot = weakref.ref(Knot())
    collector.check()
    assert knot(), "what the collection could not free is the new normal"
