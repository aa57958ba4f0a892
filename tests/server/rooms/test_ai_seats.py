import pytest

from patternhall.protocol.jobs import Choice, Failure, Outcome, Turn
from patternhall.server.limits.payers import Payer
from tests.server.play import KING, come_back, king_move, result
from tests.support.fakes import FakeWorker


def answering(answer):
    return lambda job: Outcome(job.id, answer, 1)


def timeouts(client):
    events = [event for message in client.heard for event in message.get("events", ())]
    return [event for event in events if event.get("timeout")]


@pytest.mark.parametrize(
    ("game", "mode"), [("hidden-patterns", "show"), ("hidden-patterns", "race"), (KING, "duel")]
)
def test_ai_seats_move_with_nobody_connected_also_after_a_crash(stage, game, mode):
    creator = stage.player()
    room = creator.create(game, mode, seats=["ai:easy", "ai:3"])
    stage.clock.advance(10)
    stage.restart()
    stage.clock.advance(4 * 3600)
    assert len(stage.app.rooms) == 0
    watcher = come_back(stage, creator)
    watcher.ok("watch", room=room)
    assert watcher.updates[room]["result"]["reason"] == "finished"
    cards = [(seat["id"], seat["name"], seat["level"]) for seat in watcher.updates[room]["seats"]]
    assert cards == [("ai:easy", "Easy AI", "easy"), ("ai:3", "Level 3 AI", "3")]
    assert stage.metric("ai_fallbacks_total") == 0


def test_a_job_holds_the_seats_view_and_so_not_the_opponents_secret(stage):
    player = stage.player()
    room = player.create(KING, "duel", seats=["me", "ai:easy"])
    player.act(room, "draw_goal")
    player.prompted(room)
    task = stage.workers[0].seen[-1].task
    assert (task.seat, task.level, task.view["goals"][0]) == (1, "easy", [None])


def test_the_server_waits_out_the_delay_while_the_worker_is_free(stage):
    stage.workers[0].think = answering(Choice({"type": "pass"}, 4000))
    watcher = stage.player()
    room = watcher.create(seats=["ai:hard", "ai:hard"])
    watcher.until(room, lambda update: update["view"]["phase"] == "turn")
    stage.clock.advance(3.9)
    assert (stage.app.jobs.running, watcher.updates[room]["view"]["passes"]) == (0, 0)
    stage.clock.advance(0.2)
    assert watcher.updates[room]["view"]["passes"] == 1


def test_a_hung_workers_job_goes_to_another_in_time_and_its_late_answer_is_dropped(stage):
    hung = FakeWorker(stage.clock, stage.app.jobs, delay=8)
    hung.think = answering(Choice({"type": "answer", "square": "H10"}, 0))
    watcher = stage.player()
    room = watcher.create(seats=["ai:perfect", "ai:perfect"])
    result(watcher, room)
    assert hung.killed
    assert stage.metric("ai_retries_total") == 1
    assert timeouts(watcher) == []
    assert "H10" not in str([message.get("events") for message in watcher.heard])


@pytest.mark.parametrize(
    "answer", [Failure("no"), Choice({"type": "dance"}, 0), Choice({"type": "finish"}, 0), None]
)
def test_no_game_hangs_whatever_the_workers_do(stage, answer):
    if answer is None:
        stage.app.jobs.lost(stage.workers[0])
    stage.workers[0].think = answering(answer)
    watcher = stage.player()
    room = watcher.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    assert result(watcher, room)["reason"] == "finished"
    assert stage.metric("ai_fallbacks_total") == stage.metric("actions_total", game=KING) > 0


def test_quick_turns_go_before_slow_turns_and_those_before_aids(stage):
    jobs, worker, order = stage.app.jobs, stage.workers[0], []
    slow, quick = (Turn(game, "", "hard", 0, None, (), None) for game in (KING, "hidden-patterns"))
    worker.delay = 0.1
    worker.think = lambda job: Outcome(job.id, Choice({}, 0), 400_000 if job.task == slow else 100)
    now = stage.clock.now()
    payer = Payer("192.0.2.1", "Ada")
    jobs.submit_turn(slow, 500, now + 1, lambda _: None, payer)
    stage.clock.advance(1)
    jobs.submit_aid(slow, 500, lambda _: order.append("under way"), payer)
    jobs.submit_aid(slow, 500, lambda _: order.append("aid"), payer)
    jobs.submit_turn(slow, 500, now + 2, lambda _: order.append("slow"), payer)
    jobs.submit_turn(quick, 500, now + 9, lambda _: order.append("quick"), payer)
    stage.clock.advance(1)
    assert order == ["under way", "quick", "slow", "aid"]
    assert worker.seen[-2].budget_ms in (399, 400)


def test_a_saved_game_stays_in_memory_until_the_ai_has_moved(stage):
    player = stage.player()
    room = player.create(KING, "duel", seats=["me", "ai:easy"])
    king_move(player, room)
    player.close()
    stage.clock.advance(60)
    assert len(stage.app.rooms) == 0
    assert come_back(stage, player, room).updates[room]["prompt"]
