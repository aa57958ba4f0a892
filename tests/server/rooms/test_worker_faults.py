"""A worker's bad or missing answer costs nobody a game."""

import pytest

from patternhall.protocol.jobs import Choice, Outcome
from tests.server.play import KING, come_back, result


def answer_with(stage, answer):
    stage.workers[0].think = lambda job: Outcome(job.id, answer, 1)


@pytest.mark.parametrize("store_delay", [0.01, 0.2])
def test_k14_with_no_worker_the_ai_plays_its_fallback_before_its_clock_ends(
    make_stage, store_delay
):
    stage = make_stage(workers=0, store_delay=store_delay)
    watcher = stage.player()
    room = watcher.create(KING, "duel", seats=["ai:easy"] * 2, options={"turn_seconds": 10})
    assert result(watcher, room)["reason"] == "finished"
    assert stage.metric("ai_fallbacks_total") >= 30
    assert stage.app.jobs.depth == 0


def test_an_endless_delay_does_not_hang_a_game_without_a_clock(stage):
    answer_with(stage, Choice({"type": "draw_goal"}, 10**12))
    watcher = stage.player()
    room = watcher.create(KING, "duel", seats=["ai:easy"] * 2)
    stage.clock.advance(31)
    assert watcher.updates[room]["seq"] == 2


def test_a_hint_that_cannot_be_played_is_not_given_and_marks_nothing(stage):
    answer_with(stage, Choice({"type": "draw_tile"}, 0))
    player = stage.player()
    room = player.create(KING, "high-score")
    assert player.error("hint", room=room) == "unavailable"
    assert "assisted" not in player.act(room, "draw_goal")


def test_a_hint_for_a_connection_that_has_gone_marks_nothing(stage):
    stage.workers[0].delay = 1
    answer_with(stage, Choice({"type": "draw_goal"}, 0))
    player = stage.player()
    room = player.create(KING, "high-score")
    player.send("hint", room=room)
    player.close()
    stage.clock.advance(5)
    assert "assisted" not in come_back(stage, player, room).until(room)
