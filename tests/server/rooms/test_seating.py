import pytest

from tests.server.play import KING, come_back, on_turn, result, seated_pair


def test_a_game_starts_when_its_last_seat_fills(stage):
    first, second = stage.player(), stage.player(bot=True)
    room = first.create()
    waiting = first.updates[room]
    assert (waiting["status"], waiting["view"], waiting["seats"][1]) == ("waiting", None, None)
    assert second.ok("join", room=f" {room.lower()} ")["seat"] == 1
    assert [message["type"] for message in second.heard] == ["ok", "ok", "update"]
    for seat, player in enumerate((first, second)):
        update = player.updates[room]
        assert (update["status"], update["seat"], update["clock_ms"]) == ("playing", seat, 3000)
        assert [who["kind"] for who in update["seats"]] == ["human", "bot"]
    assert stage.player().error("join", room=room) == "room_full"


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"game": "chess"}, "hidden-patterns"),
        ({"mode": "duel"}, "practice"),
        ({"seats": ["me", "me"]}, "at most once"),
        ({"seats": ["me"]}, "2 seats"),
        ({"seats": ["me", "ai:genius"]}, "ai:hard"),
        ({"mode": "race", "seats": ["open"] * 65}, "2 to 64"),
        ({"mode": "practice", "seats": ["ai:easy"]}, "one player"),
        ({"options": {"center": "wild"}}, "center"),
        ({"game": KING, "mode": "duel", "options": {"turn_seconds": 9}}, "turn_seconds"),
        ({"game": KING, "mode": "duel", "options": {"center": [[]]}}, "center"),
        ({"game": KING, "mode": "duel", "options": {"turn_seconds": 60.5}}, "turn_seconds"),
    ],
)
def test_a_bad_room_is_refused_with_its_cause(stage, fields, named):
    refusal = stage.player().ask("create", **{"game": "hidden-patterns", "mode": "show", **fields})
    assert refusal["code"] == "malformed"
    assert named in refusal["message"]


def test_the_same_key_gives_the_same_room_even_at_once_and_after_a_crash(stage):
    player = stage.player()
    twin = come_back(stage, player)
    order = {"game": KING, "mode": "high-score", "key": "k"}
    asked = player.send("create", **order), twin.send("create", **order)
    room = player.reply(asked[0])["room"]
    assert twin.reply(asked[1])["room"] == room
    stage.restart()
    assert come_back(stage, player).create(**order) == room
    assert stage.player().create(**order) != room


def test_a_creator_without_a_seat_watches(stage):
    creator = stage.player()
    room = creator.create(seats=["ai:hard", "ai:easy"])
    assert creator.updates[room]["seat"] is None
    assert result(creator, room)["reason"] == "finished"


def test_only_its_creator_can_close_a_game_between_ai_seats(stage):
    creator, stranger = stage.player(), stage.player()
    room = creator.create(seats=["ai:hard", "ai:easy"])
    assert stranger.error("resign", room=room) == "not_seated"
    creator.ok("resign", room=room)
    assert result(creator, room)["reason"] == "closed"


def test_watching_ones_own_room_is_joining_it(stage):
    room, first, _ = seated_pair(stage)
    again = stage.player(token=first.token)
    again.ok("watch", room=room)
    assert again.updates[room]["seat"] == 0


def test_leave_stops_updates_and_keeps_the_seat(stage):
    room, first, second = seated_pair(stage)
    first.ok("leave", room=room)
    heard = len(first.heard)
    stage.clock.advance(5)
    assert len(first.heard) == heard
    assert not second.updates[room]["seats"][0]["connected"]
    assert first.ok("join", room=room)["seat"] == 0


def test_only_the_creator_starts_a_race_and_open_seats_go(stage):
    creator, friend = stage.player(), stage.player()
    room = creator.create(mode="race", seats=["open", "open", "me", "open"])
    assert creator.error("start", room=room) == "illegal"
    friend.ok("join", room=room)
    assert friend.error("start", room=room) == "forbidden"
    creator.ok("start", room=room)
    assert [who["id"] for who in creator.updates[room]["seats"]] == [friend.id, creator.id]
    assert creator.updates[room]["seat"] == 1
    assert creator.error("start", room=room) == "illegal"


def test_r1_resigning_loses_a_two_seat_game(stage):
    room, first, second = seated_pair(stage)
    first.ok("resign", room=room)
    assert result(second, room) == {"winners": [1], "scores": [0, 0], "reason": "resigned"}
    assert second.error("resign", room=room) == "illegal"
    assert come_back(stage, first, room).updates[room]["status"] == "over"


def test_r1_resigning_a_race_gives_up_that_seat_only(stage):
    room, first, second = seated_pair(stage, mode="race")
    on_turn(room, first, second)
    first.ok("resign", room=room)
    assert second.updates[room]["status"] == "playing"
    assert second.updates[room]["prompt"]["number"] == 1


def test_r1_before_the_start_it_frees_the_seat_and_the_creators_closes_the_room(stage):
    room, creator, guest = seated_pair(stage, mode="race", seats=["me", "open", "open"])
    guest.ok("resign", room=room)
    assert creator.updates[room]["seats"][1] is None
    assert stage.player(token=guest.token).welcome["rooms"] == []
    creator.ok("resign", room=room)
    assert result(creator, room)["reason"] == "closed"
    assert guest.error("join", room=room) == "room_full"
    assert stage.player(token=creator.token).welcome["rooms"] == []


def test_a_rematch_has_the_same_players_and_options_and_a_new_deal(stage):
    room, first, second = seated_pair(stage, KING, "duel", options={"center": "wild"})
    assert first.error("rematch", room=room) == "illegal"
    first.ok("resign", room=room)
    assert stage.player().error("rematch", room=room) == "not_seated"
    offered = second.ok("rematch", room=room)["room"]
    assert first.updates[room]["rematch"] == offered
    assert stage.player().error("join", room=offered) == "room_full"
    assert first.ok("rematch", room=room)["room"] == offered
    old, new = first.updates[room], first.updates[offered]
    assert (new["status"], new["seat"], new["options"]) == ("playing", 0, old["options"])
    assert new["deal_hash"] != old["deal_hash"]


def test_two_who_ask_for_a_rematch_at_once_get_one_room(stage):
    room, first, second = seated_pair(stage)
    first.ok("resign", room=room)
    asked = first.send("rematch", room=room), second.send("rematch", room=room)
    again = first.reply(asked[0])["room"]
    assert second.reply(asked[1])["room"] == again
    assert first.updates[again]["status"] == "playing"


def test_nobody_waits_for_a_rematch_with_a_deleted_player(stage):
    room, first, second = seated_pair(stage)
    first.ok("resign", room=room)
    offer = first.ok("rematch", room=room)["room"]
    second.ok("delete_player")
    assert first.until(offer, lambda update: update["result"])["result"]["reason"] == "closed"
    assert first.error("rematch", room=room) == "no_player"


def test_a_rematch_against_the_ai_starts_at_once(stage):
    player = stage.player()
    room = player.create(seats=["ai:easy", "me"])
    player.ok("resign", room=room)
    update = player.until(player.ok("rematch", room=room)["room"])
    assert (update["status"], update["seat"], update["seats"][0]["level"]) == ("playing", 1, "easy")


@pytest.mark.parametrize("first_to_ask_again", [0, 1])
def test_a_withdrawn_rematch_can_be_offered_again_by_either(stage, first_to_ask_again):
    room, *players = seated_pair(stage)
    players[0].ok("resign", room=room)
    withdrawn = players[0].ok("rematch", room=room)["room"]
    players[0].ok("resign", room=withdrawn)
    again = players[first_to_ask_again].ok("rematch", room=room)["room"]
    assert players[1 - first_to_ask_again].ok("rematch", room=room)["room"] == again != withdrawn
    assert players[0].updates[again]["status"] == "playing"
