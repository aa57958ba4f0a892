import msgspec
import pytest

from patternhall.ai.strategies import work
from tests.server.play import KING, come_back, king_move, on_turn, play_king, seated_pair


@pytest.fixture
def stage(make_stage):
    """How well the workers think is tested elsewhere, so they get little time."""
    stage = make_stage()
    stage.workers[0].think = lambda job: work(msgspec.structs.replace(job, budget_ms=20))
    return stage


def test_a_hint_can_be_played_and_marks_the_game_for_good(stage):
    player = stage.player()
    room = player.create(KING, "duel", seats=["me", "ai:easy"])
    assert "assisted" not in player.prompted(room)
    hint = player.ok("hint", room=room)
    assert [message["type"] for message in player.heard[-2:]] == ["ok", "update"]
    player.ok("act", room=room, prompt=hint["prompt"], action=hint["action"])
    stage.restart()
    again = come_back(stage, player, room)
    assert again.updates[room]["assisted"]
    again.ok("resign", room=room)
    assert again.ok("history")["games"][0]["assisted"]


def test_there_is_no_hint_against_a_player_or_in_the_arrow_game(stage):
    room, *players = seated_pair(stage, KING, "duel")
    mover, _ = on_turn(room, *players)
    assert mover.error("hint", room=room) == "forbidden"
    assert stage.player().error("hint", room=room) == "not_seated"
    assert mover.error("hint", room=mover.create(mode="practice")) == "forbidden"


def test_a_hint_that_comes_too_late_marks_nothing(stage):
    player = stage.player()
    room = player.create(KING, "high-score")
    stage.workers[0].delay = 1
    asked = player.send("hint", room=room)
    king_move(player, room)
    assert player.reply(asked)["code"] == "stale"
    assert "assisted" not in player.updates[room]


def test_par_opens_on_a_full_board_and_only_its_line_assists(stage):
    player = stage.player()
    room = player.create(KING, "high-score")
    assert player.error("par", room=room) == "illegal"
    play_king(player, room)
    par = player.ok("par", room=room)
    assert par["line"] is None
    assert "assisted" not in player.act(room, "restart")
    stage.restart()
    player = come_back(stage, player, room)
    line = player.ok("par", room=room, line=True)["line"]
    assert stage.workers[0].seen == []
    for action in line:
        update = player.act(room, **action)
    assert (update["view"]["scores"], update["assisted"]) == ([par["score"]], True)


def test_seeing_the_line_after_finishing_does_not_assist(stage):
    player = stage.player()
    room = player.create(KING, "high-score")
    play_king(player, room)
    player.act(room, "finish")
    assert player.ok("par", room=room, line=True)["line"]
    assert not player.ok("history")["games"][0]["assisted"]


def test_a_review_judges_each_placement_of_a_finished_duel_once(stage):
    player = stage.player()
    room = player.create(KING, "duel", seats=["me", "ai:easy"])
    assert player.error("review", room=room) == "illegal"
    play_king(player, room)
    placements = player.ok("review", room=room)["placements"]
    steps = player.ok("replay", room=room)["steps"]
    assert len(placements) == 18
    for placement in placements:
        before, after = (steps[placement["step"] + n]["view"]["board"] for n in (0, 1))
        cell = placement["played"]["cell"]
        assert before[cell] == 0 != after[cell]
        assert placement["points_lost"] >= 0
    jobs = len(stage.workers[0].seen)
    assert player.ok("review", room=room)["placements"] == placements
    assert len(stage.workers[0].seen) == jobs
