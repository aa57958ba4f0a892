"""R4 and H19 on a cluster: what befalls a node costs no player a turn or a second."""

import pytest

from patternhall.server.base.clock import DAY_MS
from patternhall.server.rooms import waiting
from tests.cluster.games import duel, play
from tests.server.play import admin, hidden
from tests.support.fakes import FakeClient


def switch_redis(rig, on):
    for bus in rig.buses:
        bus.switch(on)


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


def test_one_node_in_the_wrong_year_goes_by_the_database(rig, caplog):
    right, wrong = rig.add(2)
    troll = right.player()
    admin(right, "ban", subject=troll.id, **{"for": "1h"})
    clock = wrong.app.context.clock
    clock.system_ms = lambda: rig.clock.wall_ms() + 400 * DAY_MS
    for _ in range(2):
        assert FakeClient(wrong, "192.0.2.1").error("hello", token=troll.token) == "forbidden"
        rig.clock.advance(1)
    assert "the clock is wrong" in caplog.messages
    assert abs(clock.wall_ms() - rig.clock.wall_ms()) < 5000
    assert FakeClient(right, "192.0.2.1").error("hello", token=troll.token) == "forbidden"


@pytest.mark.parametrize("frozen_for", [0.9, 2.2, 60])
def test_a_turn_that_ends_just_after_its_players_node_stops_does_not_lapse(rig, frozen_for):
    owner, other = rig.add(2)
    near, far = owner.player(), other.player()
    room, first, _ = duel(near, far, options={"turn_seconds": 10})
    if first is near:
        play(near, room)
    rig.clock.advance(9.9)
    other.freeze()
    rig.clock.advance(min(frozen_for, 12))
    assert near.updates[room]["view"]["timeouts"] == [0, 0]
    other.thaw()
    rig.clock.advance(9)
    play(far, room)
    assert near.updates[room]["view"]["timeouts"] == [0, 0]


def test_a_turn_still_lapses_at_once_while_its_players_node_answers(rig):
    owner, other = rig.add(2)
    room, *players = duel(owner.player(), other.player(), options={"turn_seconds": 10})
    rig.clock.advance(20.1)
    assert players[0].updates[room]["view"]["timeouts"] == [1, 1]


@pytest.mark.parametrize("away_for", [9.8, 40])
def test_a_game_that_opens_as_redis_goes_away_waits_for_its_players(rig, away_for):
    owner, other = rig.add(2)
    near, far = owner.player(), other.player()
    switch_redis(rig, False)
    rig.clock.advance(1)
    visitor = owner.player(token=far.token)
    room = visitor.create("pattern-king", "duel", options={"turn_seconds": 10})
    near.ok("join", room=room)
    visitor.close()
    if near.until(room)["prompt"]:
        play(near, room)
    rig.clock.advance(away_for)
    switch_redis(rig, True)
    rig.clock.advance(5)
    far.ok("join", room=room)
    assert far.prompted(room)["view"]["timeouts"] == [0, 0]


def tournament_game(rig, turn_seconds):
    """Starts a tournament of two on two nodes, and stops at the moment when its room is stored."""
    nodes = rig.add(2)
    rig.clock.advance(6)
    players = [node.player() for node in nodes]
    plan = {"title": "Cup", "game": "pattern-king", "format": "round-robin"}
    reply = players[0].ok("create_tournament", **plan, options={"turn_seconds": turn_seconds})
    for player in players:
        player.ok("enter", tournament=reply["tournament"])
    players[0].send("start_tournament", tournament=reply["tournament"])
    rig.until(lambda: rig.sql.execute("SELECT code FROM rooms").fetchall())
    (room,) = rig.sql.execute("SELECT code FROM rooms").fetchone()
    if rig.owner(room) is not nodes[0]:
        nodes, players = nodes[::-1], players[::-1]
    return room, *nodes, *players


@pytest.mark.parametrize("lost", ["its bus", "its machine"])
def test_a_game_that_opens_as_a_players_node_is_lost_waits_for_them(rig, lost):
    room, owner, other, near, far = tournament_game(rig, turn_seconds=10)
    other.bus.switch(False) if lost == "its bus" else other.freeze()
    rig.clock.advance(9)
    assert near.updates[room].get("paused")
    owner.player(token=far.token)
    assert near.until(room, lambda update: not update.get("paused"))["clock_ms"] > 9900


def test_a_game_waits_for_a_player_who_is_cut_off_while_their_join_is_stored(rig):
    owner, other = rig.add(2)
    near, far = owner.player(), other.player()
    room = near.create("pattern-king", "duel", options={"turn_seconds": 10})
    far.send("join", room=room)
    rig.until(lambda: owner.app.rooms.get(room).phase == "committing")
    owner.bus.switch(False)
    rig.clock.advance(3)
    assert (near.updates[room]["status"], near.updates[room].get("paused")) == ("playing", True)


def test_a_player_whom_redis_keeps_from_a_tournament_game_is_no_no_show(rig):
    room, _, _, near, far = tournament_game(rig, turn_seconds=600)
    if near.until(room)["prompt"]:
        play(near, room)
    switch_redis(rig, False)
    rig.clock.advance(70)
    assert near.updates[room]["result"] is None
    switch_redis(rig, True)
    rig.clock.advance(2)
    far.close()
    rig.clock.advance(72)
    assert near.updates[room]["result"]["reason"] == "abandoned"


@pytest.fixture
def short_absences(monkeypatch):
    monkeypatch.setattr(waiting, "STRANGER_AWAY_SECONDS", 8)
    monkeypatch.setattr(waiting, "CREATOR_AWAY_SECONDS", 8)


@pytest.mark.usefixtures("short_absences")
@pytest.mark.parametrize("away_for", [7, 10])
def test_a_stranger_whom_redis_keeps_from_a_waiting_room_keeps_their_seat(rig, away_for):
    owner, other = rig.add(2)
    near, far = owner.player(), other.player()
    room = near.create(public=True)
    duel(near, owner.player(), options={"turn_seconds": 600})  # So the room must wait for them.
    far.ok("join", room=room)
    switch_redis(rig, False)
    rig.clock.advance(away_for)
    far.close()
    switch_redis(rig, True)
    rig.clock.advance(7)
    assert near.updates[room]["seats"][1]
    rig.clock.advance(3)
    assert near.updates[room]["seats"][1] is None


@pytest.mark.usefixtures("short_absences")
@pytest.mark.parametrize("away_for", [7, 10])
def test_a_room_whose_creator_redis_keeps_away_stays_open(rig, away_for):
    owner, other = rig.add(2)
    creator, watcher = owner.player(), owner.player()
    room = creator.create(
        "pattern-king", "duel", seats=["open", "open"], options={"turn_seconds": 30}
    )
    watcher.ok("watch", room=room)
    moved = other.player(token=creator.token)
    moved.ok("watch", room=room)
    creator.close()
    switch_redis(rig, False)
    rig.clock.advance(away_for)
    moved.close()
    switch_redis(rig, True)
    rig.clock.advance(7)
    assert watcher.updates[room]["status"] == "waiting"
    rig.clock.advance(3)
    assert watcher.updates[room]["result"]["reason"] == "closed"
