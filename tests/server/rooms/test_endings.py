"""R8: every ending has its true cause."""

import pytest

from tests.server.play import (
    KING,
    admin,
    come_back,
    on_turn,
    queue_both,
    quick_pair,
    result,
    run_board,
    seated_pair,
    win_rated,
)
from tests.server.rooms.test_runs import verified


@pytest.mark.parametrize("restart", [False, True])
def test_a_racer_who_never_came_is_told_from_one_who_left(stage, restart):
    winner, absent, leaver = (stage.player() for _ in range(3))
    room = winner.create(mode="race", seats=["me", "open", "open", "open"])
    for racer in (absent, leaver):
        racer.ok("join", room=room)
    absent.close()
    winner.ok("start", room=room)
    leaver.close()
    if restart:
        winner.prompted(room)
        stage.restart()
        winner = come_back(stage, winner, room)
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
    first.ok("resign", room=fourth["room"])
    reasons = [game.get("unrated") for game in second.ok("history")["games"]]
    assert reasons == ["daily_limit", None, None, None, "unplayed"]


def test_history_says_that_another_game_took_the_last_rating_of_the_day(stage):
    room, first, second = quick_pair(stage, bot=True)
    for _ in range(2):
        win_rated(room, first, second)
        room = queue_both(stage, first, second)
    for each in (queue_both(stage, first, second), room):
        win_rated(each, first, second)
    last = first.ok("history")["games"][0]
    assert (last["room"], last["rating_change"], last["unrated"]) == (room, None, "daily_limit")
