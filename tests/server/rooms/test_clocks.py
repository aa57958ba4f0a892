import pytest

from tests.server.play import KING, come_back, king_move, on_turn, result, seated_pair

PASS = {"type": "pass"}
DAY = 86_400


@pytest.fixture
def stage(make_stage):
    return make_stage(store_delay=0)


def test_a_turn_runs_out_on_time_whatever_the_wall_clock_does(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stage.clock.wall_offset_ms += 3_600_000
    stage.clock.advance(9.999)
    assert mover.updates[room]["prompt"]
    stage.clock.advance(0.002)
    assert other.updates[room]["prompt"]


def test_time_scale_speeds_up_game_clocks_and_clock_ms_is_real_time(make_stage):
    stage = make_stage(store_delay=0, time_scale=10)
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    assert mover.updates[room]["clock_ms"] == 1000
    assert mover.updates[room]["view"]["phase_ms"] == 10_000
    stage.clock.advance(1.001)
    assert other.updates[room]["prompt"]


@pytest.mark.parametrize(
    ("round_trip", "late", "verdict"),
    [
        (0, 0.01, "error"),
        (0.2, 0.19, "ok"),
        (0.2, 0.21, "error"),
        (9, 0.49, "ok"),
        (9, 0.51, "error"),
    ],
)
def test_grace_is_the_round_trip_and_delayed_pongs_cannot_pass_the_cap(
    stage, round_trip, late, verdict
):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    other.session.round_trip(9)
    for _ in range(5):
        mover.session.round_trip(round_trip)
    stage.clock.advance(10 + late)
    assert mover.ask("act", room=room, prompt=1, action=PASS)["type"] == verdict


def test_an_action_counts_from_its_arrival_however_slow_the_store(stage):
    room, *players = seated_pair(stage, mode="race")
    racer, rival = on_turn(room, *players)
    stage.store.delay = 5
    stage.clock.advance(30 * 60 - 1)
    asked = [p.send("act", room=room, prompt=1, action={"type": "end"}) for p in (rival, racer)]
    assert racer.reply(asked[1])["type"] == "ok"


def test_r2_a_minute_away_loses_a_game_with_a_clock(stage):
    room, first, second = seated_pair(stage)
    first.close()
    stage.clock.advance(59.9)
    assert second.updates[room]["status"] == "playing"
    stage.clock.advance(0.2)
    assert second.updates[room]["result"]["winners"] == [1]
    assert second.updates[room]["result"]["reason"] == "abandoned"


def test_r2_the_wait_for_an_absent_player_is_not_scaled(make_stage):
    stage = make_stage(store_delay=0, time_scale=2)
    room, first, second = seated_pair(stage)
    first.close()
    stage.clock.advance(59)
    assert second.updates[room]["status"] == "playing"


@pytest.mark.parametrize(("back_after", "winners"), [(100, []), (55, [1])])
def test_r2_if_both_have_gone_nobody_wins(stage, back_after, winners):
    room, first, second = seated_pair(stage)
    first.close()
    stage.clock.advance(10)
    second.close()
    stage.clock.advance(back_after)
    ending = result(come_back(stage, first, room), room)
    assert (ending["winners"], ending["reason"]) == (winners, "abandoned")


def test_r2_a_room_cannot_start_while_its_creator_is_away(stage):
    creator, guest = stage.player(), stage.player()
    room = creator.create(public=True)
    creator.close()
    assert guest.ok("lobby")["rooms"] == []
    guest.ok("join", room=room)
    stage.clock.advance(599)
    assert guest.updates[room]["status"] == "waiting"
    come_back(stage, creator, room)
    stage.clock.advance()
    assert guest.updates[room]["status"] == "playing"


def test_r2_a_waiting_room_closes_after_ten_minutes_without_its_creator(stage):
    room, creator, guest = seated_pair(stage, mode="race", seats=["me", "open", "open"])
    creator.close()
    stage.clock.advance(600.1)
    assert guest.updates[room]["result"]["reason"] == "closed"


def test_r3_a_game_without_a_clock_leaves_memory_and_comes_back(stage):
    room, *players = seated_pair(stage, KING, "duel")
    mover, other = on_turn(room, *players)
    view = king_move(mover, room)["view"]
    mover.close()
    other.close()
    assert len(stage.app.rooms) == 0
    stage.restart(down_for=89 * DAY)
    stage.clock.advance(3600)
    assert len(stage.app.rooms) == 0
    assert come_back(stage, mover, room).updates[room]["view"] == view


def test_r4_after_a_restart_the_clock_starts_in_full_once_both_are_back(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stage.clock.advance(9)
    stage.restart(down_for=300)
    mover = come_back(stage, mover, room)
    stage.clock.advance(14)
    assert mover.updates[room]["paused"]
    come_back(stage, other, room)
    stage.clock.advance()
    update = mover.updates[room]
    assert (update["clock_ms"], update["prompt"]["number"]) == (10_000, 1)
    assert "paused" not in update


def test_r4_the_wait_for_players_is_fifteen_seconds(stage):
    room, *players = seated_pair(stage)
    _, other = on_turn(room, *players)
    stage.restart()
    other = come_back(stage, other, room)
    stage.clock.advance(24.9)
    assert other.updates[room]["prompt"] is None
    stage.clock.advance(0.2)
    assert other.updates[room]["prompt"]


def test_r4_one_who_is_back_can_move_while_the_others_clock_waits(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stage.restart(down_for=300)
    come_back(stage, mover, room).act(room, "pass")
    stage.clock.advance(14)
    update = come_back(stage, other, room).updates[room]
    assert (update["prompt"]["number"], update["clock_ms"]) == (1, 10_000)


def test_r2_one_who_keeps_acting_has_not_abandoned_the_game(stage):
    player = stage.player()
    room = player.create(KING, "duel", seats=["me", "ai:easy"], options={"turn_seconds": 60})
    player.prompted(room)
    player.ok("leave", room=room)
    for prompt in range(1, 4):
        stage.clock.advance(50)
        player.ok("act", room=room, prompt=prompt, action={"type": "draw_goal"})
    stage.clock.advance(61)
    assert player.ok("history")["games"][0]["result"]["reason"] == "abandoned"
