"""Nobody can take the AI workers from the others."""

import pytest

from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    outcomes,
    seconds_for,
    think_for_the_budget,
)
from tests.server.play import KING

pytestmark = pytest.mark.long


def crowd_the_workers(stage, leave):
    think_for_the_budget(stage)
    for _ in range(5):
        greedy = stage.player(GREEDY)
        for _ in range(20):
            greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
        if leave:
            greedy.close()
    stage.clock.advance(2)
    assert stage.app.jobs.depth > 90


@pytest.mark.parametrize("leave", [True, False])
@pytest.mark.parametrize("address", [OTHER, GREEDY])
def test_a_hundred_hard_duels_think_less_and_nobody_is_refused(make_stage, leave, address):
    stage = make_stage(workers=2)
    crowd_the_workers(stage, leave)
    assert max(worker.seen[-1].budget_ms for worker in stage.workers) <= 50
    player = stage.player(address)
    player.create(seats=["me", "ai:easy"])
    room = player.create(KING, "high-score")
    assert seconds_for(stage, lambda: player.ok("hint", room=room)) < 0.6
    (hint,) = (j for w in stage.workers for j in w.seen if j.task.mode == "high-score")
    assert hint.budget_ms == (20 if address == GREEDY and not leave else 500)
    assert stage.metric("ai_fallbacks_total") == 0


def test_a_room_that_nobody_watches_waits_for_people(make_stage):
    stage = make_stage(workers=1)
    think_for_the_budget(stage)
    absent = stage.player(OTHER)
    absent.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    absent.close()
    players = [stage.player() for _ in range(5)]
    rooms = [player.create(KING, "high-score") for player in players]
    stage.clock.advance(1)
    before = len(stage.workers[0].seen)
    asked = [player.send("hint", room=room) for player, room in zip(players, rooms, strict=True)]
    assert all(player.reply(id)["type"] == "ok" for player, id in zip(players, asked, strict=True))
    assert [job.task.mode for job in stage.workers[0].seen[before:]][:5] == ["high-score"] * 5


def test_a_waiting_turn_goes_ahead_once_somebody_watches(make_stage):
    stage = make_stage(workers=1)
    think_for_the_budget(stage)
    absent, greedy = stage.player(OTHER), stage.player(GREEDY)
    for _ in range(15):
        greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    room = absent.create(KING, "duel", seats=["ai:easy", "ai:easy"])
    absent.close()
    stage.clock.advance(2)
    assert {job.task.level for job in stage.workers[0].seen} == {"hard"}
    stage.player(OTHER).ok("watch", room=room)
    stage.clock.advance(0.6)
    assert "easy" in {job.task.level for job in stage.workers[0].seen}


def test_one_address_leaves_the_last_worker_free_for_the_next_to_come(make_stage):
    stage = make_stage(workers=2)
    think_for_the_budget(stage)
    greedy, bystander = stage.player(GREEDY), stage.player(OTHER)
    for _ in range(3):
        greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    room = bystander.create(KING, "high-score")
    stage.clock.advance(2)
    assert (stage.app.jobs.running, stage.app.jobs.depth) == (1, 2)
    bystander.send("hint", room=room)
    assert (stage.app.jobs.running, stage.app.jobs.depth) == (2, 2)


def test_hints_are_dropped_with_their_sender(stage):
    think_for_the_budget(stage)
    greedy = stage.player(GREEDY)
    room = greedy.create(KING, "high-score")
    for _ in range(20):
        greedy.send("hint", room=room)
    greedy.close()
    stage.clock.advance(30)
    assert (len(stage.workers[0].seen), stage.app.jobs.depth) == (1, 0)


def test_an_address_pays_for_each_ai_seat(make_stage):
    stage = make_stage(workers=0, ai_lag_ms=60_000, store_delay=0)
    player, seats = stage.player(GREEDY), ["ai:easy"] * 64
    asked = [
        player.send("create", game="hidden-patterns", mode="race", seats=seats) for _ in range(8)
    ]
    assert outcomes(player, asked) == {"ok": 5, "address_rooms_per_minute": 3}
