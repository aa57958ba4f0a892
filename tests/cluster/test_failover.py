"""Nodes die, freeze and drain, the services go away, and the games go on."""

import pytest

from tests.cluster.games import duel, finish, move, play, seqs
from tests.cluster.rig import Member

CLOCKED = {"options": {"turn_seconds": 10}}


def remote_duel(rig, **fields):
    """A room on the first node, with a player on each of the others."""
    a, b, c = rig.add(3)
    room = a.player().create("pattern-king", "duel", seats=["open", "open"], **fields)
    players = [b.player(), c.player()]
    for player in players:
        player.ok("join", room=room)
    for player in players:
        player.until(room, lambda update: update["status"] == "playing")
    players.sort(key=lambda player: not player.updates[room]["prompt"])
    return a, room, *players


def timeouts(player, room):
    return sum(player.updates[room]["view"]["timeouts"])


def test_an_action_sent_to_a_dead_owner_is_answered_by_the_next_within_10_s(rig):
    owner, room, first, second = remote_duel(rig, **CLOCKED)
    play(first, room)
    owner.freeze()
    asked = second.send("act", **move(second.prompted(room)))
    assert rig.until(lambda: asked in second.replies) < 10
    assert second.replies[asked]["type"] == "ok"
    assert finish(room, first, second)["reason"] == "finished"
    assert timeouts(first, room) == 0
    assert seqs(first, room) == sorted(seqs(first, room))


def test_an_action_whose_answer_died_with_its_owner_counts_once(rig):
    owner, room, first, _ = remote_duel(rig)
    act, length = move(first.updates[room]), owner.app.rooms.get(room).state.length
    asked = first.send("act", **act)
    rig.until(lambda: owner.app.rooms.get(room).state.length > length)
    owner.freeze()
    assert first.reply(asked)["code"] == "unavailable"
    again = first.ask("act", **act)
    assert (again["code"], again["applied"]) == ("stale", True)
    assert len(first.updates[room]["view"]["goals"][first.updates[room]["seat"]]) == 1


def test_a_room_that_nobody_follows_is_adopted(rig):
    a, b = rig.add(2)
    watcher = a.player()
    room = watcher.create(seats=["ai:easy", "ai:easy"])
    a.freeze()
    assert rig.until(lambda: room in b.app.rooms) < 10


def test_a_frozen_owner_that_wakes_tells_nobody_anything_stale(rig):
    owner, room, first, second = remote_duel(rig, **CLOCKED)
    latecomer, local = owner.player(), owner.player()
    local.ok("watch", room=room)
    owner.freeze()
    for player in (first, second) * 2:
        play(player, room)
    newest = second.updates[room]["seq"]
    latecomer.send("watch", room=room)
    owner.thaw()
    assert latecomer.until(room)["seq"] >= newest
    local.until(room, lambda update: update["seq"] >= newest)
    assert owner.metric("leases_lost_total") == 1
    assert finish(room, first, second)["reason"] == "finished"
    assert timeouts(first, room) == 0


def test_the_database_refuses_the_append_that_a_frozen_owner_had_under_way(rig):
    owner, room, first, second = remote_duel(rig)
    asked = first.send("act", **move(first.updates[room]))
    rig.until(lambda: owner.store._pending or owner.store._since)
    owner.freeze()
    assert first.reply(asked)["type"] == "ok"
    rig.sql.execute("ALTER TABLE log DROP CONSTRAINT log_pkey")  # The fence must hold by itself.
    owner.thaw()
    assert [problem.sqlstate for problem in rig.failed_commits] == ["PH001"]
    assert finish(room, second, first)["reason"] == "finished"


@pytest.mark.parametrize("how", ["drain", "stop"])
def test_a_handover_takes_under_2_s_and_refuses_nothing(rig, how):
    owner, room, first, second = remote_duel(rig, **CLOCKED)
    asked = first.send("act", **move(first.updates[room]))
    rig.until(lambda: owner.store._since)
    behind = [first.send("watch", room=room), second.send("start", room=room)]
    rig.clock.advance(0.0001)
    owner.app.drain(True) if how == "drain" else owner.stop()
    assert rig.until(lambda: rig.owner(room) not in (owner, None)) < 2
    assert first.reply(asked)["type"] == first.reply(behind[0])["type"] == "ok"
    assert second.reply(behind[1])["code"] == "forbidden"
    assert finish(room, second, first)["reason"] == "finished"


def test_rooms_of_every_kind_move_together_and_arrive_as_they_were(rig, monkeypatch):
    monkeypatch.setattr("patternhall.server.rooms.batch_loader.AT_ONCE", 3)
    a, b = rig.add(2)
    player = a.player()
    restarted, over, _ = (player.create("pattern-king", "high-score") for _ in range(3))
    for _ in range(15):
        play(player, restarted)
    player.act(restarted, "restart")
    play(player, restarted)
    player.ok("resign", room=over)
    player.create()
    duel(player, a.player())
    before = {room.code: room for room in a.app.rooms}
    assert before[restarted].state.head.checkpoint_seq
    a.app.drain(True)
    rig.clock.advance(1)
    assert len(b.app.rooms) == len(before) == 5
    for room in b.app.rooms:
        old = before[room.code]
        assert (room.state.length, room.viewers.names) == (old.state.length, old.viewers.names)
        if room.state.match:
            assert room.state.match.view(0, 0) == old.state.match.view(0, 0)


def test_a_drained_node_still_serves_its_connections(rig):
    a, b = rig.add(2)
    room, first, second = duel(a.player(), a.player())
    heard = len(first.heard)
    a.app.drain(True)
    rig.clock.advance(2)
    assert (rig.owner(room), a.app.not_ready()) == (b, "draining")
    assert first.heard[-1]["seq"] == first.heard[heard - 1]["seq"]
    assert finish(room, first, second)["reason"] == "finished"


def test_a_handover_that_changes_nothing_sends_nothing(rig):
    a, _ = rig.add(2)
    player = a.player()
    player.prompted(player.create("pattern-king", "high-score"))
    heard = len(player.heard)
    a.app.drain(True)
    rig.clock.advance(2)
    assert (len(a.app.rooms), len(player.heard)) == (0, heard)


def test_the_last_node_keeps_its_rooms_when_drained(rig):
    (a,) = rig.add(1)
    room, first, second = duel(a.player(), a.player())
    a.app.drain(True)
    rig.clock.advance(3)
    assert rig.owner(room) is a
    (b,) = rig.add(1)
    rig.until(lambda: rig.owner(room) is b)
    assert finish(room, first, second)["reason"] == "finished"


def test_the_players_of_a_dead_node_are_shown_as_away_and_their_clock_waits(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room, *_ = duel(host, guest, **CLOCKED)
    b.freeze()
    rig.clock.advance(14)
    assert host.updates[room]["paused"]
    assert not host.updates[room]["seats"][1]["connected"]
    a.player(token=guest.token).ok("join", room=room)
    assert host.until(room, lambda update: not update.get("paused"))["clock_ms"] > 9900
    assert timeouts(host, room) == 0


def test_nobody_loses_on_time_while_redis_is_away(rig):
    _, room, first, second = remote_duel(rig, **CLOCKED)
    for bus in rig.buses:
        bus.switch(False)
    assert first.error("act", **move(first.updates[room])) == "unavailable"
    rig.clock.advance(80)
    assert rig.owner(room) is rig.members[0]
    assert rig.members[0].app.not_ready() == "Redis is unavailable"
    for bus in reversed(rig.buses):
        bus.switch(True)
        rig.clock.advance(0.6)
    assert not first.closed and not second.closed
    assert finish(room, first, second)["reason"] == "finished"
    assert timeouts(first, room) == 0


def test_a_player_who_comes_back_to_a_node_that_is_cut_off_has_not_abandoned_the_game(rig):
    a, b = rig.add(2)
    room, *players = duel(a.player(), a.player(), options={"turn_seconds": 600})
    for bus in rig.buses:
        bus.switch(False)
    players[0].close()
    returned = b.player(token=players[0].token)
    assert returned.error("join", room=room) == "unavailable"
    rig.clock.advance(80)
    for bus in rig.buses:
        bus.switch(True)
    returned.ok("join", room=room)
    assert returned.until(room)["status"] == "playing"


def test_a_node_that_alone_has_lost_redis_gives_up_its_rooms_and_its_clients(rig):
    owner, room, first, second = remote_duel(rig, **CLOCKED)
    local = owner.player()
    owner.bus.switch(False)
    assert finish(room, first, second)["reason"] == "finished"
    assert timeouts(first, room) == 0
    rig.until(lambda: local.closed)
    assert local.closed[0] == 1012


@pytest.mark.parametrize("seconds", [2, 90])
def test_nobody_loses_on_time_while_postgresql_is_away(rig, seconds):
    owner, room, first, second = remote_duel(rig, **CLOCKED)
    rig.clock.advance(9)
    rig.database_down = True
    assert first.error("act", **move(first.updates[room])) == "unavailable"
    rig.clock.advance(seconds)
    assert first.error("act", **move(first.updates[room])) == "unavailable"
    assert owner.app.not_ready() == "the store is unavailable"
    rig.database_down = False
    rig.until(lambda: not any(member.app.not_ready() for member in rig.members))
    assert finish(room, first, second)["reason"] == "finished"
    assert timeouts(first, room) == 0


def test_an_unreadable_room_is_not_passed_round_for_ever(rig):
    owner, room, first, _ = remote_duel(rig, **CLOCKED)
    rig.sql.execute("UPDATE log SET body = 'x' WHERE seq = 1")
    owner.freeze()
    assert first.error("act", **move(first.updates[room])) == "no_room"
    rig.clock.advance(20)
    assert sum(member.metric("unreadable_rooms_total") for member in rig.members) <= 3


def test_a_node_that_starts_is_not_ready_until_it_has_loaded_the_rooms_without_owner(rig):
    (first,) = rig.add(1)
    room = first.player().create("hidden-patterns", "practice")
    first.stop()
    second = Member(rig, workers=1)
    rig.members.append(second)
    assert second.app.not_ready() == "loading rooms"
    rig.until(lambda: second.app.not_ready() is None)
    assert second.app.rooms.get(room).loaded
