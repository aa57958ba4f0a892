"""R4 and H19 on a cluster: what befalls a node costs no player a turn or a second."""

from tests.server.play import hidden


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
