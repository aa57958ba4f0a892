"""R4 and H19 on a cluster: what befalls a node costs no player a turn or a second."""

from patternhall.server.base.clock import DAY_MS
from tests.server.play import admin, hidden
from tests.support.fakes import FakeClient


def test_a_racer_is_timed_at_their_own_node_however_slow_the_bus(rig):
    owner, other = rig.add(2)
    near, far = owner.player(), other.player()
    room = near.create(mode="race")
    far.ok("join", room=room)
    for racer in (near, far):
        for target in range(3):
            for square in hidden(racer.prompted(room)["view"]):
                racer.act(room, "answer", square=square)
            if target < 2:
                racer.act(room, "end")
    assert far.session.timed
    rig.broker.delay = lambda: 0.02
    for racer in (far, near):
        number = racer.updates[room]["prompt"]["number"]
        racer.send("act", room=room, prompt=number, action={"type": "end"})
        rig.clock.advance(0.004)
    assert near.until(room, lambda update: update["result"])["result"]["winners"] == [1]


def test_one_node_in_the_wrong_year_goes_by_the_database(rig, caplog):
    right, wrong = rig.add(2)
    troll = right.player()
    admin(right, "ban", subject=troll.id, **{"for": "1h"})
    clock = wrong.app.context.clock
    clock.system_ms = lambda: rig.clock.wall_ms() + 400 * DAY_MS
    for _ in range(2):
        assert FakeClient(wrong, "192.0.2.1").error("hello", token=troll.token) == "forbidden"
        rig.clock.advance(1)
    assert "the clock is wrong" in caplog.messages
    assert abs(clock.wall_ms() - rig.clock.wall_ms()) < 5000
    assert FakeClient(right, "192.0.2.1").error("hello", token=troll.token) == "forbidden"
