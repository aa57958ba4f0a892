import msgpack
import pytest

from tests.server.play import come_back, on_turn, seated_pair


def test_nothing_comes_before_hello_and_hello_comes_once(stage):
    client = stage.connect()
    assert client.error("ping") == "no_hello"
    assert client.error("join", room="ABCDEFGHJK") == "no_hello"
    client.hello()
    assert client.error("hello") == "forbidden"


def test_a_token_is_the_same_player_whatever_else_hello_says(stage):
    first = stage.player(name="Ada", bot=True)
    room = first.create()
    again = stage.player(token=first.token, name="Eve", bot=False).welcome
    assert again["player"] == {"id": first.id, "name": "Ada", "bot": True}
    assert again["rooms"] == [room]


def test_a_wrong_token_leaves_the_socket_open_for_another_try(stage):
    client = stage.connect()
    assert client.error("hello", token="wrong") == "bad_token"
    assert client.hello().welcome["rooms"] == []


def test_tokens_are_stored_hashed(stage):
    player = stage.player()
    link = player.ok("link")["link"]
    dump = "".join(stage.database.iterdump())
    assert player.id in dump
    assert player.token not in dump
    assert link not in dump


def test_requests_sent_behind_hello_take_effect_in_order(stage):
    room, *players = seated_pair(stage)
    mover, _ = on_turn(room, *players)
    client = stage.connect()
    client.send("hello", token=mover.token)
    client.send("profile")
    joined = client.send("join", room=room.lower())
    acted = client.send("act", room=room, prompt=1, action={"type": "pass"})
    assert client.reply(acted)["type"] == "ok"
    order = [message.get("id") for message in client.heard]
    assert order.index(joined) < order.index(acted)


def test_without_an_id_only_errors_are_answered(stage):
    player = stage.player()
    player.heard.clear()
    player.send_bytes(msgpack.packb({"type": "ping", "id": None, "unknown": 1}))
    player.send_bytes(msgpack.packb({"type": "dance"}))
    assert [(message["type"], message["code"]) for message in player.heard] == [
        ("error", "unknown_type")
    ]


@pytest.mark.parametrize("code", ["ABCDEFGHJK", "", "short", "\x00" * 10, "'; DROP--"])
def test_an_unknown_code_is_no_room_and_leaves_nothing_behind(stage, code):
    player = stage.player()
    for request in ("join", "watch", "leave", "start", "resign", "rematch", "replay", "review"):
        assert player.error(request, room=code) == "no_room"
    assert len(stage.app.rooms) == 0


def test_reconnecting_works_while_the_old_socket_is_open(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    again = come_back(stage, mover, room)
    again.act(room, "pass")
    assert mover.updates[room] == again.updates[room]
    mover.close()
    assert all(seat["connected"] for seat in other.updates[room]["seats"])


@pytest.mark.parametrize(
    ("frame", "mend"),
    [
        (b'{"type": "ping"}', "not JSON"),
        (msgpack.packb({"type": "rename", "name": b"Ada"}), "str, not bin"),
        (msgpack.packb({"type": "act", "room": "", "prompt": 1, "action": {"type": "x"}}), "burn"),
    ],
)
def test_a_newcomers_mistake_is_told_its_mend(stage, frame, mend):
    player = stage.player()
    player.send_bytes(frame)
    assert mend in player.heard[-1]["message"]
