"""R8: every ending has its true cause."""

from tests.server.play import (
    KING,
    admin,
    on_turn,
    queue_both,
    quick_pair,
    result,
    run_board,
    seated_pair,
    win_rated,
)
from tests.server.rooms.test_runs import verified


def test_a_racer_who_never_came_is_told_from_one_who_left(stage):
    winner, absent, leaver = (stage.player() for _ in range(3))
    room = winner.create(mode="race", seats=["me", "open", "open", "open"])
    for racer in (absent, leaver):
        racer.ok("join", room=room)
    absent.close()
    winner.ok("start", room=room)
    leaver.close()
    run_board(stage, winner, room)
    assert result(winner, room)["endings"] == ["finished", "absent", "idle"]
    assert verified(stage, room) == winner.ok("history")["games"][0]["result"]


def test_a_daily_that_ran_out_of_time_was_not_given_up(stage):
    slow, quitter = stage.player(), stage.player()
    slow.create(mode="daily")
    quitter.ok("resign", room=quitter.create(mode="daily"))
    stage.clock.advance(1810)
    endings = [player.ok("daily")["attempt"]["ending"] for player in (slow, quitter)]
    assert endings == ["timeout", "gave_up"]


def test_a_banned_player_was_stopped(stage):
    room, banned, other = seated_pair(stage)
    admin(stage, "ban", subject=banned.id)
    ending = result(other, room)
    assert (ending["reason"], ending["endings"]) == ("resigned", ["stopped", "finished"])
    assert verified(stage, room) == ending


def test_a_game_says_why_it_is_not_rated(stage):
    room, first, second = quick_pair(stage)
    on_turn(room, first, second)
    first.ok("resign", room=room)
    assert second.until(room, lambda update: update["result"])["unrated"] == "unplayed"
    for _ in range(3):
        room = queue_both(stage, first, second, KING)
        assert "unrated" not in first.updates[room]
        win_rated(room, first, second)
    fourth = first.updates[queue_both(stage, first, second, KING)]
    assert (fourth["unrated"], "rated" in fourth) == ("daily_limit", False)
