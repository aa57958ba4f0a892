"""The gate, when a person's rooms are on different nodes (R7)."""

GAME = "pattern-king"


def test_of_two_starts_on_two_nodes_one_waits_until_the_other_game_is_over(rig):
    a, b = rig.add(2)
    laptop, bo, cy = a.player(), a.player(), b.player()
    phone = b.player(token=laptop.token)
    rooms = {bo: laptop.create(), cy: phone.create()}
    unanswered = phone.ok("challenge", player=bo.id, game=GAME)["room"]
    assert [rig.owner(room) for room in rooms.values()] == [a, b]
    for friend, room in rooms.items():
        friend.send("join", room=room)
    rig.clock.advance(5)
    playing, waiting = sorted(rooms, key=lambda friend: friend.updates[rooms[friend]]["status"])
    assert playing.updates[rooms[playing]]["status"] == "playing"
    assert waiting.updates[rooms[waiting]]["status"] == "waiting"
    assert phone.updates[unanswered]["status"] == "over"
    playing.ok("resign", room=rooms[playing])
    assert rig.until(lambda: waiting.updates[rooms[waiting]]["status"] == "playing") < 1
