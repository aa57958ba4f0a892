"""On a sound cluster, a client cannot tell which node it is on."""

from typing import get_args

from patternhall.server.cluster.messages import Relayed
from patternhall.server.rooms.commands import COMMANDS
from tests.cluster.games import duel, finish, move, play


def test_every_request_that_a_room_serves_can_cross_a_circuit():
    assert set(get_args(Relayed)) == set(COMMANDS)


def test_a_game_across_nodes_with_a_spectator_on_a_third(rig):
    a, b, c = rig.add(3)
    room, first, second = duel(a.player(), b.player())
    spectator = c.player()
    spectator.ok("watch", room=room)
    assert finish(room, first, second)["reason"] == "finished"
    assert spectator.until(room, lambda update: update["result"])["seat"] is None
    assert rig.owner(room) is a
    assert len(b.app.rooms) == len(c.app.rooms) == 0


def test_replies_keep_their_order_and_ids_and_come_before_their_updates(rig):
    a, b = rig.add(2)
    owner = a.player()
    room = owner.create("pattern-king", "high-score")
    twin = b.player(token=owner.token)
    act = {"room": room, "action": {"type": "draw_goal"}}
    ids = [twin.send("join", room=room), *(twin.send("act", prompt=n, **act) for n in (1, 2, 2))]
    twin.reply(ids[-1])
    heard = [message.get("id", message["type"]) for message in twin.heard[1:]]
    assert heard == [ids[0], "update", ids[1], "update", ids[2], "update", ids[3]]
    assert (twin.heard[-1]["code"], twin.heard[-1]["applied"]) == ("stale", True)


def test_a_request_without_an_id_hears_only_errors(rig):
    a, b = rig.add(2)
    room, visitor = a.player().create(), b.player()
    visitor.send("watch", room=room, id=None)
    visitor.send("start", room=room, id=None)
    rig.clock.advance(1)
    assert [(m["type"], m.get("id")) for m in visitor.heard[1:]] == [
        ("update", None),
        ("error", None),
    ]


def test_an_unknown_room_leaves_nothing_behind(rig):
    (a,) = rig.add(1)
    assert a.player().error("join", room="ABCDEFGHJK") == "no_room"
    assert a.player().error("join", room="?") == "no_room"
    assert len(a.app.node.proxy) == len(a.app.rooms) == 0


def test_leaving_and_disconnecting_reach_the_owner(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, *_ = duel(host, guest)
    guest.ok("leave", room=room)
    host.until(room, lambda update: not update["seats"][1]["connected"])
    guest.ok("join", room=room)
    host.until(room, lambda update: update["seats"][1]["connected"])
    guest.close()
    host.until(room, lambda update: not update["seats"][1]["connected"])
    rig.until(lambda: len(b.app.node.proxy) == 0)


def test_a_saved_game_is_freed_when_idle_and_loaded_where_it_is_wanted(rig):
    a, b = rig.add(2)
    player = a.player()
    room = player.create("pattern-king", "high-score")
    play(player, room)
    player.close()
    rig.until(lambda: rig.owner(room) is None)
    again = b.player(token=player.token)
    again.ok("join", room=room)
    assert again.prompted(room)["prompt"]["number"] == 2
    assert rig.owner(room) is b


def test_calls_that_meet_a_room_leaving_memory_get_their_true_answers(rig):
    a, b = rig.add(2)
    player = a.player()
    room = player.create("pattern-king", "high-score")
    act = move(player.updates[room]) | {"prompt": 9}
    player.close()
    callers, asked = [node.player(token=player.token) for node in (a, b)], []
    for step in range(60):
        asked.append((callers[step % 2], callers[step % 2].send("act", **act)))
        rig.clock.advance(0.0007 * (step % 9))
    assert {caller.reply(number)["code"] for caller, number in asked} == {"stale"}


def test_a_hint_for_a_player_on_another_node(rig):
    a, b = rig.add(2)
    player = a.player()
    room = player.create("pattern-king", "high-score")
    twin = b.player(token=player.token)
    assert twin.ok("hint", room=room)["prompt"] == 1
    assert player.until(room, lambda update: update.get("assisted"))


def test_a_withdrawn_rematch_can_be_offered_again_from_another_node(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, *_ = duel(host, guest)
    host.ok("resign", room=room)
    withdrawn = host.ok("rematch", room=room)["room"]
    host.ok("resign", room=withdrawn)
    again = guest.ok("rematch", room=room)["room"]
    assert host.ok("rematch", room=room)["room"] == again != withdrawn


def test_a_rematch_is_joined_from_any_node_wherever_it_has_moved(rig):
    a, b, c = rig.add(3)
    host, guest = b.player(), c.player()
    room = a.player().create("pattern-king", "duel", seats=["open", "open"])
    for player in (host, guest):
        player.ok("join", room=room)
    host.ok("resign", room=room)
    rematch = host.ok("rematch", room=room)["room"]
    host.until(rematch)
    a.app.drain(True)
    rig.until(lambda: rig.owner(rematch) is b)
    assert guest.ok("rematch", room=room)["room"] == rematch
    for player in (host, guest):
        player.until(rematch, lambda update: update["status"] == "playing")


def test_a_room_that_nobody_follows_stays_until_its_hint_has_come(rig):
    (node,) = rig.add(1)
    node.workers[0].delay = 0.4
    player = node.player()
    room = player.create("pattern-king", "high-score")
    player.ok("leave", room=room)
    assert player.ok("hint", room=room)["prompt"] == 1
    assert len(node.workers[0].seen) == 1
    rig.until(lambda: len(node.app.rooms) == 0)
