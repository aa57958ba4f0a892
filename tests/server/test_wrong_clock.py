"""A wrong clock ends nothing, and a long stop ends no tournament."""

import pytest

from patternhall.server.base.ageing import Calendar
from patternhall.server.base.clock import DAY_MS, iso_time
from tests.server.play import KING, admin, come_back, on_turn, run_board
from tests.server.tournaments.club import Club

HOUR, DAY = 3600, 86_400
JUMPS = pytest.mark.parametrize("days", [400, -400, 9, -9, -20_000])


def set_clock(stage, days, restart=True):
    stage.clock.wall_offset_ms += days * DAY_MS
    if restart:
        stage.restart()
    stage.player()
    stage.clock.advance(1)


@JUMPS
@pytest.mark.parametrize("restart", [True, False], ids=["at a start", "while it runs"])
def test_a_ban_a_link_and_a_tournament_outlast_a_wrong_clock(stage, days, restart):
    troll, player = stage.player(), stage.player()
    admin(stage, "ban", subject=troll.id, **{"for": "28d"})
    (ban,) = admin(stage, "bans")
    assert ban["until"]
    next_week = iso_time(stage.clock.wall_ms() + 7 * DAY_MS)
    club = Club(stage, 2, start=False, starts_at=next_week)
    link = player.ok("link")["link"]

    set_clock(stage, days, restart)
    stage.clock.advance(120)
    assert stage.connect().error("hello", token=troll.token) == "forbidden"
    set_clock(stage, -days, restart)

    assert stage.player(link=link).id == player.id
    assert admin(stage, "bans") == [ban]
    club.restart()
    assert (club.page()["status"], club.page()["about"]["starts_at"]) == ("waiting", next_week)
    stage.clock.advance(7 * DAY)
    assert club.page()["round"] > 0


@JUMPS
def test_what_begins_under_a_wrong_clock_lasts_as_long_as_it_should(stage, days):
    troll, player = stage.player(), stage.player()
    set_clock(stage, days)
    admin(stage, "ban", subject=troll.id, **{"for": "2h"})
    player = come_back(stage, player)
    challenge = player.ok("challenge", player=stage.player().id, game=KING)["room"]
    set_clock(stage, -days)
    player = come_back(stage, player, challenge)
    assert player.ok("agenda")["offers"][0]["expires_ms"] == pytest.approx(118_000, abs=2000)
    stage.clock.advance(HOUR)
    assert player.updates[challenge]["status"] == "over"
    assert stage.connect().error("hello", token=troll.token) == "forbidden"
    stage.clock.advance(HOUR)
    assert come_back(stage, troll).id == troll.id


@JUMPS
def test_a_day_under_a_wrong_clock_breaks_no_streak_and_a_missed_day_still_does(stage, days):
    player = stage.player()
    run_board(stage, player, player.create(mode="daily"))
    set_clock(stage, days)
    stage.clock.advance(2 * DAY)
    set_clock(stage, -days)
    player = come_back(stage, player)
    run_board(stage, player, player.create(mode="daily"))
    assert player.ok("profile")["streak"] == 2
    stage.clock.advance(2 * DAY)
    assert player.ok("profile")["streak"] == 0


@pytest.mark.parametrize("days", [400, -400])
def test_the_week_and_the_fortnight_of_slow_games_leave_out_a_wrong_clock(stage, days):
    ann, bob = stage.player(), stage.player()
    playing = ann.create(KING, "duel")
    bob.ok("join", room=playing)
    waiting = ann.ok("challenge", player=bob.id, game=KING, slow=True)["room"]
    waiter = on_turn(playing, ann, bob)[1]
    set_clock(stage, days)
    stage.clock.advance(6 * DAY)
    assert come_back(stage, waiter).error("end_game", room=playing) == "illegal"
    set_clock(stage, -days)
    assert [offer["room"] for offer in come_back(stage, bob).ok("agenda")["offers"]] == [waiting]
    stage.clock.advance(8 * DAY + HOUR)
    assert come_back(stage, bob).ok("agenda")["offers"] == []
    come_back(stage, waiter).ok("end_game", room=playing)


def test_a_date_that_is_still_ahead_stands_after_a_long_stop(stage):
    in_three_weeks = iso_time(stage.clock.wall_ms() + 21 * DAY_MS)
    club = Club(stage, 2, start=False, starts_at=in_three_weeks)
    club.restart(down_for=10 * DAY)
    assert club.page()["about"]["starts_at"] == in_three_weeks


@pytest.mark.parametrize("down_for", [25 * HOUR, 400 * DAY])
def test_a_paused_league_waits_for_a_server_that_was_off(stage, down_for):
    club = Club(stage, 4, "round-robin")
    club.organise("pause_tournament", paused=True)
    club.play_round()
    club.restart(down_for)
    stage.clock.advance(23 * HOUR)
    club.organise("pause_tournament", paused=False)
    assert club.play_out()["about"]["ending"] == "finished"


def test_a_stamp_keeps_its_age_whichever_clock_wrote_it():
    now_ms, calendar, stamps = 20_000 * DAY_MS, Calendar(20_000 * DAY_MS), []
    for days in (400, -400, -700, 300, 400):
        stamps.append(now_ms)
        now_ms += DAY_MS
        calendar = calendar.at(now_ms, 8 * DAY_MS)[0]
        now_ms += days * DAY_MS
        calendar = calendar.at(now_ms, 8 * DAY_MS)[0]
    ages = [
        (now_ms - calendar.restamp(stamp + 2 * HOUR * 1000, now_ms)) // DAY_MS for stamp in stamps
    ]
    assert ages == [4, 3, 2, 1, 0]
    assert calendar.before(6 * DAY_MS, now_ms) <= min(stamps)
