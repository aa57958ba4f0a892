"""R4 and H19: a restart or a standstill costs nobody a turn, a game or a second of a run."""

import pytest

from tests.server.play import KING, come_back, hidden, on_turn, run_board, seated_pair
from tests.server.rooms.test_runs import race, verified
from tests.server.rooms.test_store_stalls import send_act


def time_ms(player, room):
    return player.updates[room]["view"]["time_ms"]


@pytest.mark.parametrize("down_for", [100, 1900, 86_400 * 400])
def test_h19_time_that_the_server_was_down_does_not_count_in_a_daily(stage, down_for):
    player = stage.player()
    room = player.create(mode="daily")
    player.prompted(room)
    stage.clock.advance(300)
    stage.restart(down_for=down_for)
    stage.clock.advance(5)
    player = come_back(stage, player, room)
    (score,) = run_board(stage, player, room)["result"]["scores"]
    assert 300_000 <= score < 301_500
    assert player.ok("history")["games"][0]["result"]["scores"] == [score]


def test_h19_a_run_whose_player_stays_away_goes_on_after_fifteen_seconds(stage):
    player = stage.player()
    room = player.create(mode="practice")
    player.prompted(room)
    stage.restart(down_for=100)
    stage.clock.advance(25)
    assert 10_000 <= time_ms(come_back(stage, player, room), room) < 11_500


def test_h19_a_paused_race_takes_one_answer_from_a_racer_and_runs_from_their_second(stage):
    room, early, _ = race(stage, 2)
    stage.restart(down_for=100)
    early = come_back(stage, early, room)
    first, second, *_ = hidden(early.updates[room]["view"])
    stopped_ms = time_ms(early, room)
    stage.clock.advance(3)
    assert early.act(room, "answer", square=first)["paused"]
    assert "paused" not in early.act(room, "answer", square=second)
    assert time_ms(early, room) == stopped_ms


@pytest.mark.parametrize("moves", [True, False])
def test_r4_a_standstill_costs_no_turn(stage, moves):
    room, *players = seated_pair(stage)
    mover, waiter = on_turn(room, *players)
    stage.clock.advance(9)
    stage.clock.stand_still(65)
    if moves:
        assert mover.reply(send_act(mover, room, type="pass"))["type"] == "ok"
    stage.clock.advance(10)
    assert (waiter if moves else mover).updates[room]["prompt"]["number"] == 1
    stage.clock.advance(1)
    assert (waiter if moves else mover).updates[room]["prompt"] is None


def test_r4_a_standstill_waits_for_a_player_whose_connection_it_broke(stage):
    room, *players = seated_pair(stage)
    mover, waiter = on_turn(room, *players)
    stage.clock.stand_still(65)
    stage.clock.advance(0.1)
    mover.close()
    stage.clock.advance(14)
    assert waiter.updates[room]["paused"]
    update = come_back(stage, mover, room).updates[room]
    assert (update["prompt"]["number"], update["clock_ms"]) == (1, 10_000)


def test_r4_a_short_standstill_is_hardly_noticed(stage):
    show, *players = seated_pair(stage)
    mover, _ = on_turn(show, *players)
    racing, racer, gone = race(stage, 2)
    gone.close()
    heard = len(mover.heard)
    stage.clock.stand_still(2.5)
    stage.clock.advance(3)
    (update,) = mover.heard[heard:]
    assert (update["events"], "paused" in update) == ([{"type": "resumed"}], False)
    assert "paused" not in racer.updates[racing]
    assert time_ms(racer, racing) < 100


def test_r4_a_standstill_ends_no_saved_game_waiting_room_or_ai_turn(stage):
    player, friend = stage.player(), stage.player()
    saved = player.create(KING, "high-score")
    against_ai = player.create(seats=["me", "ai:perfect"])
    waiting = player.create(KING, "duel")
    stage.clock.advance(3.2)
    stage.clock.stand_still(700)
    stage.clock.advance(9)
    friend.ok("join", room=waiting)
    assert "paused" not in player.updates[saved]
    events = [
        e
        for heard in player.heard
        if heard.get("room") == against_ai
        for e in heard.get("events", ())
    ]
    assert not any(event.get("timeout") for event in events)


def test_a_racer_who_arrived_first_wins_though_a_rival_was_served_first(stage):
    room, first, second = race(stage, 2)
    for racer in (first, second):
        for target in range(3):
            for square in hidden(racer.prompted(room)["view"]):
                racer.act(room, "answer", square=square)
            if target < 2:
                racer.act(room, "end")
    stage.clock.advance(1)
    for racer, waited in ((second, 0.002), (first, 0.006)):
        arrived, receive = stage.clock.now() - waited, racer.session.receive
        racer.send_bytes = lambda frame, at=arrived, receive=receive: receive(frame, at)
        send_act(racer, room, type="end")
    stage.clock.advance(1)
    ending = verified(stage, room)
    assert (ending["winners"], ending["scores"][1] - ending["scores"][0]) == ([0], 4)


def unload_in_its_commit(stage, room):
    """As when a node loses its lease."""
    in_memory = stage.app.rooms.get(room)
    while in_memory.phase != "committing":
        assert stage.clock.step(stage.clock.now() + 1)
    in_memory.unload()
    stage.clock.advance(5)


def test_h19_a_race_that_leaves_memory_as_it_starts_stores_no_more_time(make_stage):
    stage = make_stage(store_delay=0.01)
    room = stage.player().create(mode="race")
    stage.player().send("join", room=room)
    unload_in_its_commit(stage, room)
    assert stage.database.execute("SELECT reached_ms FROM rooms").fetchall() == [(0,)]


def test_a_paused_run_that_leaves_memory_in_a_commit_does_not_stay_paused(make_stage):
    stage = make_stage(store_delay=0.01)
    room, racer, _ = race(stage, 2)
    stage.restart()
    racer, told = come_back(stage, racer, room), []
    stage.app.rooms.get(room).services.paused.listen(lambda _, paused: told.append(paused))
    send_act(racer, room, type="answer", square=hidden(racer.updates[room]["view"])[0])
    unload_in_its_commit(stage, room)
    assert told[-1] is False
