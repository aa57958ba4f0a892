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


def test_slow_challenges_wait_on_no_node_until_they_are_accepted_or_expire(rig):
    (a,) = rig.add(1)
    ada, bo, cy = a.player(), a.player(), a.player()
    taken, lapsed = (
        ada.ok("challenge", player=p.id, game=GAME, slow=True)["room"] for p in (bo, cy)
    )
    ada.close()
    rig.clock.advance(2)
    assert (rig.owner(taken), rig.owner(lapsed)) == (None, None)
    a.stop()
    (b,) = rig.add(1)
    bo = b.player(token=bo.token)
    bo.ok("join", room=taken)
    assert bo.until(taken)["status"] == "playing"
    b.stop()
    rig.clock.wall_offset_ms += 7 * 86_400_000
    (c,) = rig.add(1)
    rig.clock.advance(12)
    assert [game["room"] for game in c.player(token=ada.token).ok("agenda")["games"]] == [taken]
