import pytest

from patternhall.server.rooms.state import RoomState
from tests.server.play import KING, come_back, on_turn, play_king, result, seated_pair

PASS = {"type": "pass"}


def test_a_full_disk_refuses_actions_costs_no_turn_and_play_goes_on(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stage.store.full = True
    assert mover.error("act", room=room, prompt=1, action=PASS) == "unavailable"
    assert mover.error("create", game=KING, mode="duel") == "unavailable"
    assert stage.app.not_ready()
    stage.clock.advance(120)
    mover = come_back(stage, mover, room)
    assert mover.error("act", room=room, prompt=1, action=PASS) == "unavailable"
    assert other.updates[room]["prompt"] is None
    stage.store.full = False
    mover.ok("act", room=room, prompt=1, action=PASS)
    update = other.until(room, lambda update: "paused" not in update)
    assert update["prompt"]["number"] == 1
    assert update["clock_ms"] > 9900


def test_the_ai_goes_on_after_a_full_disk(stage):
    watcher = stage.player()
    room = watcher.create(KING, "duel", seats=["ai:easy", "ai:easy"])
    stage.clock.advance(10)
    stage.store.full = True
    stage.clock.advance(100)
    stage.store.full = False
    assert result(watcher, room)["reason"] == "finished"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE log_rows SET body = x'c1' WHERE room_number = 1 AND seq = 2",
        "UPDATE log_rows SET body = x'80' WHERE room_number = 1 AND seq = 0",
        "DELETE FROM log_rows WHERE room_number = 1 AND seq = 1",
    ],
)
def test_one_unreadable_room_does_not_stop_the_others(stage, damage):
    broken, victim, _ = seated_pair(stage)
    sound, player, _ = seated_pair(stage)
    stage.database.execute(damage)
    stage.restart()
    assert stage.metric("unreadable_rooms_total") == 1
    assert stage.app.not_ready() is None
    assert "cannot be read" in stage.player(token=victim.token).ask("join", room=broken)["message"]
    assert come_back(stage, player, sound).updates[sound]["status"] == "playing"


def test_a_high_score_game_comes_back_without_replaying_its_earlier_attempts(stage, monkeypatch):
    player = stage.player()
    room = player.create(KING, "high-score")
    for _ in range(5):
        play_king(player, room)
        player.act(room, "restart")
        stage.clock.advance(1)
    before = player.act(room, "draw_tile")
    stage.restart()
    folded, fold = [], RoomState.fold
    monkeypatch.setattr(RoomState, "fold", lambda *args: folded.append(args) or fold(*args))
    after = come_back(stage, player, room).updates[room]
    assert len(folded) == 3
    assert {**after, "events": None} == {**before, "events": None}


def test_stopping_acknowledges_commits_under_way_and_refuses_the_rest(make_stage):
    stage = make_stage(store_delay=0, unlimited=True)
    games = [seated_pair(stage, KING, "duel") for _ in range(100)]
    movers = {room: on_turn(room, *players)[0] for room, *players in games}
    stage.store.delay = 1
    draw = {"prompt": 1, "action": {"type": "draw_goal"}}
    asked = {room: mover.send("act", room=room, **draw) for room, mover in movers.items()}
    stage.app.stop_work()
    for room, mover in movers.items():
        assert mover.error("act", room=room, **draw) == "unavailable"
    stage.clock.advance(3)
    stage.app.say_goodbye()
    assert stage.clock.pending == 0
    stage.restart()
    for room, mover in movers.items():
        assert mover.replies[asked[room]]["type"] == "ok"
        assert mover.closed[0] == 1012
        assert stage.player(token=mover.token).ask("act", room=room, **draw)["applied"] is True
