from tests.server.play import KING, admin, quick_pair, seated_pair


def listed(viewer, **fields):
    return [player["id"] for player in viewer.ok("online", **fields)["players"]]


def pushes(client):
    return [message for message in client.heard if message["type"] == "online"]


def public_game(stage, first, second):
    room = first.create(public=True)
    second.ok("join", room=room)
    second.ok("resign", room=room)
    return room


def test_players_are_counted_once_and_listed_by_their_choice(stage):
    ada, bot, bo = stage.player(), stage.player(bot=True), stage.player()
    phone = stage.player(token=ada.token)
    stage.connect()
    page = ada.ok("online")
    assert (page["total"], page["bots"], listed(ada)) == (3, 1, [bo.id, ada.id])
    bot.ok("allow_challenges", allow=True)
    phone.ok("allow_challenges", allow=False)
    bo.ok("rename", name="Bo")
    assert ada.ok("online")["players"][0]["name"] == "Bo"
    assert listed(ada) == [bo.id, bot.id]
    for client in (phone, bot):
        client.close()
    page = ada.ok("online")
    assert (page["total"], page["bots"], listed(ada)) == (2, 0, [bo.id])


def test_one_address_cannot_crowd_others_off_the_first_page(stage):
    early = stage.player("192.0.2.2")
    crowd = [stage.player() for _ in range(60)]
    assert early.id in listed(early)
    assert {*listed(early), *listed(early, page=1)} == {early.id, *(each.id for each in crowd)}
    assert early.ok("online", page=2)["challengeable"] == 61


def test_the_queue_is_counted_with_the_bots_that_would_play_a_person(stage):
    viewer, proud, willing = stage.player(), stage.player(bot=True), stage.player(bot=True)
    viewer.ok("queue", game=KING)
    proud.ok("queue", game=KING)
    willing.ok("queue", game="hidden-patterns", mixed=True)
    page = viewer.ok("online")
    assert page["queued"] == {KING: 2, "hidden-patterns": 1}
    assert page["queued_bots"] == {KING: 1, "hidden-patterns": 1}
    assert page["mixed_bots"] == {KING: 0, "hidden-patterns": 1}
    willing.close()
    assert viewer.ok("online")["mixed_bots"] == {KING: 0, "hidden-patterns": 0}


def test_many_changes_cost_one_push_and_none_cost_none(make_stage):
    stage = make_stage(store_delay=0.001)
    viewer, once = stage.player(), stage.player()
    viewer.ok("online", follow=True)
    once.ok("online")
    for _ in range(40):
        stage.player()
    stage.clock.advance(10)
    assert [push["total"] for push in pushes(viewer)] == [42]
    viewer.ok("leave_online")
    stage.player()
    stage.clock.advance(10)
    assert (len(pushes(viewer)), pushes(once)) == (1, [])


def test_only_public_results_are_shown_and_they_outlast_a_restart(stage):
    private, ada, bo = seated_pair(stage)
    bo.ok("resign", room=private)
    ada.ok("resign", room=ada.create(public=True))
    other = public_game(stage, stage.player(), stage.player())
    rooms = [public_game(stage, ada, bo) for _ in range(3)]
    stage.restart()
    visitor = stage.player()
    results = visitor.ok("online")["results"]
    assert [game["room"] for game in results] == [rooms[-1], other]
    assert [seat["name"] for seat in results[0]["seats"]] == ["First", "Second"]
    assert results[0]["result"]["winners"] == [0]
    page = visitor.ok("public_profile", player=ada.id)
    assert [game["room"] for game in page["results"]] == rooms[::-1]
    assert (page["online"], page["allows_challenges"]) == (False, True)


def test_a_banned_players_results_leave_the_home_page_until_the_ban_ends(stage):
    ada, bo, troll = stage.player(), stage.player(), stage.player()
    older, newer = public_game(stage, ada, bo), public_game(stage, troll, ada)
    admin(stage, "ban", subject=troll.id)
    assert [game["room"] for game in bo.ok("online")["results"]] == [older]
    admin(stage, "unban", subject=troll.id)
    assert [game["room"] for game in bo.ok("online")["results"]] == [newer, older]


def test_a_public_page_has_the_players_ratings_until_they_are_deleted(stage):
    room, winner, loser = quick_pair(stage)
    for _ in range(2):
        mover = next(each for each in (winner, loser) if each.updates[room]["prompt"])
        mover.act(room, "pick_goal", slot=0)
    loser.ok("resign", room=room)
    page = loser.ok("public_profile", player=winner.id)
    assert page["ratings"] == winner.ok("profile")["ratings"] != []
    assert page["online"]
    winner.ok("delete_player")
    assert loser.error("public_profile", player=winner.id) == "no_player"
    assert listed(loser) == [loser.id]
