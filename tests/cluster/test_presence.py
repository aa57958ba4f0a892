"""Who is online, places in the queue and challenges, seen from another node."""

GAME = "pattern-king"


def last(client, *types):
    return next((message for message in client.heard[::-1] if message["type"] in types), {})


def place(client):
    return last(client, "queued", "unqueued")


def test_players_and_their_places_are_seen_everywhere_and_end_with_their_node(rig):
    a, b = rig.add(2)
    laptop, shy = a.player(), a.player()
    phone = b.player(token=laptop.token)
    assert phone.ok("online")["challengeable"] == 2
    shy.ok("allow_challenges", allow=False)
    laptop.ok("queue", game=GAME)
    (late,) = rig.add(1)
    viewer = late.player()
    for client in (viewer, phone):
        page = client.ok("online")
        assert (page["total"], page["challengeable"], page["queued"][GAME]) == (3, 2, 1)
    phone.ok("unqueue")
    rig.until(lambda: place(laptop).get("reason") == place(phone).get("reason") == "left")
    laptop.ok("queue", game=GAME)
    rig.until(lambda: place(phone)["type"] == "queued")
    a.freeze()
    rig.until(lambda: place(phone).get("reason") == "disconnected")
    viewer.ok("queue", game=GAME)
    rig.clock.advance(10)
    page = viewer.ok("online")
    assert (page["total"], page["queued"][GAME], viewer.updates) == (2, 1, {})


def test_an_offer_is_taken_on_another_node_and_a_timed_game_there_ends_a_place(rig):
    a, b = rig.add(2)
    laptop, rival = a.player(), b.player()
    phone = b.player(token=laptop.token)
    laptop.ok("queue", game=GAME, ask=True)
    rival.ok("queue", game=GAME)
    rig.until(lambda: place(phone).get("offer_ms"))
    phone.ok("queue", game=GAME)
    rig.clock.advance(3)
    assert list(phone.updates) == list(rival.updates) != []
    assert place(laptop)["type"] == place(phone)["type"] == "unqueued"
    laptop.ok("queue", game=GAME)
    rig.clock.advance(1)
    phone.ok("join", room=b.player().create())
    rig.until(lambda: place(phone).get("reason") == place(laptop).get("reason") == "playing")


def test_a_challenge_crosses_nodes_and_outlives_its_own(rig):
    a, b = rig.add(2)
    ada, bo = a.player(), b.player()
    declined = ada.ok("challenge", player=bo.id, game=GAME)["room"]
    rig.until(lambda: last(bo, "challenged"))
    bo.ok("decline", room=declined)
    rig.until(lambda: last(ada, "challenge_ended").get("reason") == "declined")
    room = ada.ok("challenge", player=bo.id, game=GAME)["room"]
    a.freeze()
    rig.clock.advance(10)
    ada, bo = b.player(token=ada.token), b.player(token=bo.token)
    assert bo.until_heard("challenged")["room"] == room
    (c,) = rig.add(1)
    ada.ok("join", room=room)
    bo = c.player(token=bo.token)
    bo.ok("join", room=room)
    bo.ok("say", room=room, phrase="good_luck")
    rig.until(lambda: last(ada, "said") and last(bo, "said"))
    assert ada.updates[room]["status"] == "playing"
    assert last(bo, "challenge_ended")["reason"] == "accepted"


def test_a_device_hears_that_its_link_was_used_on_another_node(rig):
    a, b = rig.add(2)
    laptop = a.player()
    b.player(link=laptop.ok("link")["link"])
    rig.until(lambda: last(laptop, "linked"))


def test_a_phrase_does_not_make_an_old_update_news_when_the_room_moves(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room = host.create(GAME, "duel")
    guest.ok("join", room=room)
    host.ok("leave", room=room)
    guest.ok("say", room=room, phrase="hello")
    rig.clock.advance(1)
    guest.heard.clear()
    a.stop()
    rig.clock.advance(10)
    assert (rig.owner(room), guest.heard) == (b, [])
