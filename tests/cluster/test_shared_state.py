"""One lobby, one queue, one Daily, one set of bans and limits, and one operator."""

import json

import pytest

from patternhall.server.base.clock import DAY_MS
from tests.cluster.games import duel

GAME = "pattern-king"


def admin(rig, member, type, **fields):
    return rig.wait(member.app.admin.run(json.dumps({"type": type, **fields}).encode()))


def listed(player):
    return {listing["room"] for listing in player.ok("lobby")["rooms"]}


def rooms_stored(rig):
    return rig.sql.execute("SELECT count(*) FROM rooms").fetchone()[0]


def test_the_lobby_lists_every_nodes_rooms_whatever_happens(rig):
    a, b = rig.add(2)
    viewer = b.player()
    assert listed(viewer) == set()
    room, *_ = duel(a.player(), b.player(), public=True)
    rig.until(lambda: any(m["type"] == "lobby" and m["rooms"] for m in viewer.heard))
    rig.broker.loses = lambda message: True
    missed = a.player().create(public=True)
    rig.clock.advance(0.1)
    rig.broker.loses = lambda message: False
    (late,) = rig.add(1)
    assert listed(viewer) == listed(late.player()) == {room, missed}
    a.freeze()
    rig.clock.advance(10)
    assert listed(viewer) == listed(late.player()) == {room}  # The other's creator went with it.


@pytest.mark.parametrize("count", [2, 13])
def test_players_who_queue_at_once_on_different_nodes_get_one_room_each(rig, count):
    nodes = rig.add(3)
    players = [nodes[number % 3].player() for number in range(count)]
    for player in players:
        player.send("queue", game=GAME)
    rig.clock.advance(0.1 if count == 2 else 5)
    assert sorted(len(player.updates) for player in players)[count % 2 :] == [1] * (count // 2 * 2)
    rig.clock.advance(5)
    assert rooms_stored(rig) == count // 2
    assert rig.sql.execute("SELECT count(*) FROM seekers").fetchone() == (count % 2,)


def test_a_player_has_one_place_and_can_give_it_up_on_any_node(rig):
    a, b = rig.add(2)
    player = a.player()
    twin = b.player(token=player.token)
    for connection in (player, twin):
        connection.ok("queue", game=GAME)
    rig.clock.advance(3)
    assert len(a.app.matchmaker) + len(b.app.matchmaker) == 1
    player.ok("unqueue")
    a.player().ok("queue", game=GAME)
    rig.clock.advance(3)
    assert (rooms_stored(rig), len(b.app.matchmaker)) == (0, 0)


def test_those_who_left_or_whose_node_died_are_not_paired(rig):
    a, b, c = rig.add(3)
    gone = a.player()
    gone.ok("queue", game=GAME)
    c.player().ok("queue", game="hidden-patterns")
    rig.clock.advance(1)
    gone.close()
    c.freeze()
    rig.clock.advance(7)
    for game in (GAME, "hidden-patterns"):
        b.player().ok("queue", game=game)
    rig.clock.advance(5)
    assert rooms_stored(rig) == 0


def test_a_pair_keeps_its_room_when_the_node_that_made_it_dies_unheard(rig):
    a, b = rig.add(2)
    waiting = a.player()
    waiting.ok("queue", game=GAME)
    rig.clock.advance(0.5)
    rig.broker.loses = lambda message: True
    b.player().send("queue", game=GAME)
    rig.until(lambda: rooms_stored(rig))
    b.freeze()
    rig.until(lambda: waiting.updates)
    assert (rooms_stored(rig), len(a.app.matchmaker)) == (1, 0)


def test_the_queue_outlasts_an_outage_of_postgresql(rig):
    a, b = rig.add(2)
    waiting = a.player()
    waiting.ok("queue", game=GAME)
    rig.clock.advance(1)
    rig.database_down = True
    rig.clock.advance(20)
    rig.database_down = False
    rig.clock.advance(2)
    b.player().ok("queue", game=GAME)
    rig.until(lambda: waiting.updates)


def test_h20_the_daily_board_is_the_same_on_every_node(rig):
    boards = []
    for node in rig.add(2):
        player = node.player()
        boards.append(player.prompted(player.create(mode="daily"))["view"]["board"])
    assert boards[0] == boards[1]


def test_a_ban_reaches_another_node_and_its_rooms_though_the_message_was_lost(rig):
    a, b = rig.add(2)
    room, banned, other = duel(b.player(), b.player())
    rig.broker.loses = lambda message: b"banned" in message and rig.clock.now() < until
    until = rig.clock.now() + 0.1
    admin(rig, a, "ban", subject=banned.id)
    rig.until(lambda: banned.closed)
    assert other.until(room, lambda update: update["result"])["result"]["reason"] == "resigned"


def test_a_notice_is_heard_once_and_not_by_a_node_that_came_later(rig):
    a, b = rig.add(2)
    early = b.player()
    admin(rig, a, "announce", text="Back soon")
    rig.clock.advance(1)
    (c,) = rig.add(1)
    late = c.player()
    for up in (False, True):
        a.bus.switch(up)
        rig.clock.advance(3)
    heard = [sum(m["type"] == "announcement" for m in player.heard) for player in (early, late)]
    assert heard == [1, 0]


def test_a_new_name_and_a_new_token_reach_the_other_nodes(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, *_ = duel(host, guest)
    twin = a.player(token=guest.token)
    guest.ok("rename", name="Newname")
    host.until(room, lambda update: update["seats"][1]["name"] == "Newname")
    guest.ok("replace_token")
    rig.until(lambda: twin.closed)


def test_aids_are_limited_for_the_cluster_and_not_for_each_node(make_rig):
    rig = make_rig(aids_per_minute=1)
    a, b = rig.add(2)
    player = a.player()
    twin = b.player(token=player.token)
    player.ok("hint", room=player.create(GAME, "high-score"))
    assert twin.ask("hint", room=twin.create(GAME, "high-score"))["limit"] == "aids_per_minute"


def test_the_operator_sees_and_reaches_every_node(rig):
    a, b, c = rig.add(3)
    player = b.player()
    room = player.create()
    assert [(row["room"], row["node"]) for row in admin(rig, a, "rooms")] == [
        (room, b.app.peers.me)
    ]
    assert [row["id"] for row in admin(rig, a, "players")] == [player.id]
    admin(rig, a, "close", room=room)
    assert player.until(room, lambda update: update["result"])["result"]["reason"] == "closed"
    c.freeze()
    assert sorted(row["state"] for row in admin(rig, a, "nodes")) == [*["ready"] * 2, "unreachable"]


def test_pruning_spares_what_another_node_is_using(make_rig):
    rig = make_rig(saved_game_days=90)
    a, b = rig.add(2)
    idle, gone, playing = b.player(), b.player(), b.player()
    kept, _ = (player.create(GAME, "high-score") for player in (playing, gone))
    gone.close()
    for days in (0.9, *[7] * 14):  # Each node has a round every hour, so one has come in between.
        rig.clock.wall_offset_ms += int(days * DAY_MS)
        for node in (b, a):
            rig.wait(node.app.retention._round())
        rig.clock.advance(1)
    assert rig.sql.execute("SELECT code FROM rooms").fetchall() == [(kept,)]
    left = {player_id for (player_id,) in rig.sql.execute("SELECT id FROM players").fetchall()}
    assert left == {idle.id, playing.id}
