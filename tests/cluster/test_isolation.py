"""A node that has no lease sends its clients away if, and only if, the others play on."""

import pytest

from tests.cluster.games import duel, finish


def test_a_node_that_alone_has_lost_postgresql_sends_its_players_away_in_time(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, first, _ = duel(host, guest, options={"turn_seconds": 10})
    b.store.cut_off = True
    assert rig.until(lambda: guest.closed) < 13
    assert (guest.closed[0], host.closed) == (1012, None)
    back = a.player(token=guest.token)
    back.ok("join", room=room)
    players = (host, back) if first is host else (back, host)
    assert finish(room, *players)["reason"] == "finished"
    assert host.updates[room]["view"]["timeouts"] == [0, 0]


@pytest.mark.parametrize("seconds", [5.2, 8, 30])
def test_nobody_is_sent_away_when_all_nodes_have_lost_it(rig, seconds):
    players = []
    for _ in range(3):
        players += [node.player() for node in rig.add(1)]
        rig.clock.advance(0.17)  # So that their leases end, and begin again, at different times.
    rig.database_down = True
    rig.clock.advance(seconds)
    rig.database_down = False
    rig.clock.advance(10)
    assert [player.closed for player in players] == [None] * 3


def test_clocks_wait_for_a_node_that_takes_a_new_lease_while_redis_is_away(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, *_ = duel(host, guest, options={"turn_seconds": 10})
    for bus in rig.buses:
        bus.switch(False)
    b.app.node.membership.renounce("the test says so")
    rig.clock.advance(80)
    assert (host.updates[room]["result"], host.updates[room]["view"]["timeouts"]) == (None, [0, 0])
