"""R2 and R6: nobody loses a run by being away, and nobody waits for an idle racer."""

import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.tools.verify import verify
from tests.server.play import come_back, hidden, result, run_board, seated_pair
from tests.server.rooms.test_slow_store_races import close_as_operator


def race(stage, people, *ais):
    creator, *others = racers = [stage.player(f"192.0.2.{n}") for n in range(people)]
    room = creator.create(mode="race", seats=["me", *["open"] * len(others), *ais])
    for racer in others:
        racer.ok("join", room=room)
    creator.prompted(room)
    return room, *racers


def verified(stage, room):
    record = read_finished(stage.database, room, None, "").record()
    return msgspec.to_builtins(verify(msgspec.json.encode(record)).result)


def test_r2_a_daily_outlasts_its_players_absence(stage):
    player = stage.player()
    room = player.create(mode="daily")
    player.prompted(room)
    player.close()
    stage.clock.advance(600)
    player = come_back(stage, player, room)
    assert 600_000 < run_board(stage, player, room)["result"]["scores"][0] < 602_000
    assert player.ok("profile")["streak"] == 1


def test_r2_a_run_that_is_left_ends_after_thirty_minutes_and_leaves_memory(stage):
    room, *racers = seated_pair(stage, mode="race", public=True)
    for racer in racers:
        racer.close()
    assert stage.player().ok("lobby")["rooms"] == []
    stage.clock.advance(1810)
    assert len(stage.app.rooms) == 0
    assert verified(stage, room)["reason"] == "timeout"


def test_r6_two_idle_minutes_after_a_finish_put_a_racer_out(stage):
    room, winner, idle, slow = race(stage, 3)
    stage.clock.advance(300)
    assert "idle_ms" not in idle.updates[room]
    run_board(stage, winner, room)
    assert 119_900 < idle.updates[room]["idle_ms"] <= 120_000
    stage.clock.advance(119)
    assert slow.act(room, "end")["idle_ms"] > 119_900
    assert idle.updates[room]["prompt"]
    stage.clock.advance(1.1)
    assert (idle.updates[room]["prompt"], bool(slow.updates[room]["prompt"])) == (None, True)
    assert (idle.updates[room]["ending"], "ending" in slow.updates[room]) == ("idle", False)
    stage.clock.advance(119)
    ending = winner.updates[room]["result"]
    assert (ending["winners"], ending["scores"][1:]) == ([0], [None, None])
    assert ending["endings"] == ["finished", "idle", "idle"]
    assert verified(stage, room) == ending


def test_r6_giving_up_hurries_nobody(stage):
    room, creator, searcher = race(stage, 2)
    creator.act(room, "give_up")
    assert creator.error("end_race", room=room) == "illegal"
    stage.clock.advance(600)
    assert searcher.updates[room]["prompt"]


def test_r6_an_outage_is_not_idleness(stage):
    room, winner, other = race(stage, 2)
    run_board(stage, winner, room)
    stage.restart(down_for=200)
    other = come_back(stage, other, room)
    assert other.updates[room]["idle_ms"] == 120_000
    stage.clock.advance(119)
    assert None not in run_board(stage, other, room)["result"]["scores"]


def test_r6_the_creator_may_end_the_race_once_someone_has_finished(stage):
    room, creator, winner, slow = race(stage, 3, "ai:easy")
    assert creator.error("end_race", room=room) == "illegal"
    assert "ender" not in creator.updates[room]
    run_board(stage, winner, room)
    assert creator.updates[room]["ender"] == creator.id
    assert winner.error("end_race", room=room) == "forbidden"
    creator.ok("end_race", room=room)
    stage.clock.advance(3)
    ending = slow.updates[room]["result"]
    assert ending["winners"] == [1]
    assert [time is not None for time in ending["scores"]] == [False, True, False, True]
    assert ending["endings"] == ["gave_up", "finished", "stopped", "finished"]
    assert "ender" not in creator.updates[room]
    assert creator.error("end_race", room=room) == "illegal"


def test_r6_the_ai_alone_ends_within_seconds_at_the_time_that_it_would_have_taken(make_stage):
    def times(stays):
        stage = make_stage(store_delay=0)
        room, player = race(stage, 1, "ai:easy", "ai:normal")
        stage.clock.advance(1800 if stays else 0)
        if not stays:
            player.act(room, "give_up")
            stage.clock.advance(1)
        stage.clock.advance(1)
        return verified(stage, room)["scores"][1:]

    # Until the first AI finishes and 2 minutes more, one who stays holds the race to real time.
    hurried = times(stays=False)
    assert min(hurried) > 30_000
    assert hurried == pytest.approx(times(stays=True), abs=50)


def test_closing_a_race_gives_it_no_winner(stage):
    room, finisher, _ = race(stage, 2)
    run_board(stage, finisher, room)
    close_as_operator(stage, room)
    ending = result(finisher, room)
    assert (ending["winners"], ending["reason"]) == ([], "closed")
    assert ending["endings"] == ["finished", "stopped"]
    assert verified(stage, room) == ending


def test_h21_among_64_racers_an_answer_reaches_only_its_own(make_stage):
    stage = make_stage(store_delay=0)
    room, *racers = race(stage, 64)
    last = racers[-1]
    heard = [len(racer.heard) for racer in racers[:-1]]
    for square in [*hidden(last.prompted(room)["view"]), "H10"]:
        last.act(room, "answer", square=square)
    assert [len(racer.heard) for racer in racers[:-1]] == heard
    run_board(stage, last, room)
    view = racers[0].updates[room]["view"]
    assert view["rivals"][-1] == {"seat": 63, "target_number": 3, "finished": True}
    assert (len(view["rivals"]), view["matches"], view["found"]) == (63, [], [])
    heard = len(last.heard)
    stage.clock.advance(121)
    assert len(last.heard) == heard + 1
    assert verified(stage, room)["winners"] == [63]


@pytest.mark.parametrize("step_s", [10, 3600])
def test_a_runs_time_never_falls_when_the_clock_steps_back_across_restarts(stage, step_s):
    player = stage.player()
    room = player.create(mode="daily")
    player.prompted(room)
    stage.clock.advance(15)
    seen_ms = 15_000
    stage.clock.wall_offset_ms -= step_s * 1000
    for _ in range(3):
        stage.restart()
        time_ms = come_back(stage, player, room).updates[room]["view"]["time_ms"]
        assert seen_ms <= time_ms < seen_ms + 1_200
        stage.clock.advance(4)
        seen_ms = time_ms + 4_000


def test_the_streak_holds_while_yesterdays_run_is_open(stage):
    player = stage.player()
    run_board(stage, player, player.create(mode="daily"))
    stage.clock.advance(36 * 3600 - 60)
    room = player.create(mode="daily")
    stage.clock.advance(120)
    assert player.ok("profile")["streak"] == 1
    run_board(stage, player, room)
    assert player.ok("profile")["streak"] == 2


def test_games_finished_starts_at_zero_and_leaves_out_rooms_that_never_started(stage):
    player = stage.player()
    player.ok("resign", room=player.create())
    assert stage.metric("games_finished_total", game="hidden-patterns", reason="closed") == 0
