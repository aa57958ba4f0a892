"""Whom a tournament waits for, and outages of its entrants."""

import pytest

from patternhall.server.base.clock import iso_time
from tests.server.play import KING, king_move, on_turn, queue_both, run_board, win_rated
from tests.server.tournaments.club import Club
from tests.support.fakes import FakeClient

ARROWS = "hidden-patterns"


def names(count):
    return [f"P{number}" for number in range(count)]


@pytest.mark.parametrize(("format", "game"), [("swiss", ARROWS), ("round-robin", KING)])
def test_an_outage_of_all_entrants_costs_nobody_anything(stage, format, game):
    club = Club(stage, 8, format, game)
    club.play_round()
    done, *spoilt = club.live()
    club.players[done["players"][0]].ok("resign", room=done["live"])
    club.cut_off(*names(8))
    stage.clock.advance(120)
    stage.restart()
    club.organiser = stage.player(token=club.organiser.token)
    page = club.page()
    assert (page["about"]["held"], page["round"], club.live()) == ("outage", 2, [])
    assert len(page["awaited"]) == 8 and sum(club.points().values()) == 5

    club.bring_back(*names(7))
    assert 28_000 < club.page()["next_ms"] <= 30_000
    club.bring_back("P7")
    assert [(each["players"], each["void"]) for each in club.live()] == [
        (each["players"], [each["live"]]) for each in spoilt
    ]
    page = club.play_out()
    assert {(row["status"], row["played"]) for row in page["standings"]} == {
        ("entered", page["round"])
    }


@pytest.mark.parametrize("format", ["swiss", "round-robin", "race"])
def test_an_outage_over_the_start_time_costs_nobody_anything(stage, format):
    starts_at = iso_time(stage.clock.wall_ms() + 600_000)
    club = Club(stage, 6, format, ARROWS, start=False, starts_at=starts_at)
    stage.clock.advance(590)
    club.cut_off(*names(4))
    stage.clock.advance(150)
    assert (club.page()["about"]["held"], club.page()["pairings"]) == ("outage", [])
    club.bring_back(*names(4))
    assert sum(len(each["players"]) for each in club.live()) == 6


def test_a_game_that_an_outage_spoils_is_rated_only_when_it_is_played_again(stage):
    club = Club(stage, 4, rounds=1, rated=True, options={"turn_seconds": 600})
    room, (stays, goes) = club.live()[0]["live"], map(club.players.get, club.live()[0]["players"])
    for player in on_turn(room, stays, goes):
        king_move(player, room)
    others = [name for name in names(4) if club.named(name) is not stays]
    club.cut_off(*others)
    assert stays.until(room, lambda update: update["result"])["result"]["winners"]
    assert stays.ok("profile")["ratings"] == []
    assert stays.ok("history")["games"][0]["unrated"] == "outage"
    stage.clock.advance(1)
    club.bring_back(*others)
    (again,) = (each["live"] for each in club.live() if each["void"] == [room])
    win_rated(again, club.players[goes.id], stays)
    assert [rating["games"] for rating in stays.ok("profile")["ratings"]] == [1]


@pytest.mark.parametrize("how", ["by itself", "by the organiser"])
def test_those_who_stay_are_not_held_for_ever(stage, how):
    club = Club(stage, 5, rounds=3, break_seconds=10)
    club.play_round()
    club.cut_off("P0", "P1", "P2")
    stage.clock.advance(600)
    assert club.page()["about"]["held"] == "outage"
    if how == "by itself":
        stage.clock.advance(335)
    else:
        club.organise("pause_tournament", paused=False)
    stage.clock.advance(35)
    assert (club.page()["round"], len(club.live())) == (2, 1)


def test_going_home_after_ones_last_game_is_no_outage(stage):
    club = Club(stage, 6, rounds=1)
    last, *others = club.live()
    for pairing in others:
        club.players[pairing["players"][0]].ok("resign", room=pairing["live"])
    stage.clock.advance(1)
    for player in club.players.values():
        if player.id != last["players"][0]:
            player.close()
    stage.clock.advance(70)
    assert club.page()["status"] == "over"


def test_a_race_that_nobody_could_join_is_run_again(stage):
    club = Club(stage, 3, "race", ARROWS)
    club.cut_off(*names(3))
    stage.clock.advance(120)
    club.bring_back(*names(3))
    (race,) = club.live()
    assert len(race["void"]) == 1
    run_board(stage, club.named("P2"), race["live"])
    club.named("P0").ok("resign", room=race["live"])
    stage.clock.advance(1)
    assert [
        (row["player"]["name"], row["rank"], row.get("finished"), row.get("time_ms"))
        for row in club.page()["standings"]
    ] == [("P2", 1, True, None), ("P0", 2, None, None), ("P1", 2, None, None)]


def test_a_swiss_pairs_those_who_are_free_and_the_others_miss_only_that_round(stage):
    club = Club(stage, 6, rounds=3, start=False)
    asleep, busy, stranger = club.named("P0"), club.named("P1"), stage.player()
    elsewhere = queue_both(stage, busy, stranger)
    king_move(on_turn(elsewhere, busy, stranger)[0], elsewhere)
    asleep.close()
    club.start()
    page = club.page(round=1)
    assert (page["about"]["held"], page["awaited"]) == ("entrants", [asleep.id, busy.id])
    assert page["pairings"] == [] and 28_000 < page["next_ms"] <= 30_000
    stage.clock.advance(30)
    assert [(each["players"], each["points"]) for each in club.page()["pairings"][2:]] == [
        ([asleep.id], [0]),
        ([busy.id], [0]),
    ]
    stranger.ok("resign", room=elsewhere)
    club.play_round()
    assert busy.id in {id for each in club.live() for id in each["players"]}
    club.play_out()
    assert (club.row("P0")["points"], club.row("P0")["status"]) == (0, "entered")


def test_a_swiss_that_starts_with_nobody_there_waits_and_then_lets_stragglers_come(stage):
    club = Club(stage, 4, start=False)
    club.cut_off(*names(4))
    stage.clock.advance(1)
    club.start()
    stage.clock.advance(3600)
    assert (club.page()["about"]["held"], club.page()["next_ms"]) == ("entrants", None)
    club.bring_back("P0", "P1")
    stage.clock.advance(20)
    club.bring_back("P2", "P3")
    assert len(club.live()) == 2


def test_a_round_robin_says_how_long_it_waits_for_a_busy_player(stage):
    club = Club(stage, 2, "round-robin", start=False)
    queue_both(stage, club.named("P0"), stage.player())
    club.start()
    page = club.page()
    assert page["awaited"] == [club.named("P0").id] and 298_000 < page["next_ms"] <= 300_000


def test_one_who_times_out_game_after_game_is_dropped(stage):
    club = Club(stage, 2, games=5, options={"turn_seconds": 10})
    idler, rival = club.players.values()
    for _ in range(2):
        room = club.live()[0]["live"]
        for player in on_turn(room, idler, rival):
            king_move(player, room)
        while not rival.until(room, lambda it: it["prompt"] or it["result"])["result"]:
            king_move(rival, room)
        stage.clock.advance(1)
    assert (club.statuses()["P0"], club.page()["status"]) == ("dropped", "over")


@pytest.mark.parametrize(("format", "rounds"), [("swiss", 3), ("round-robin", 5)])
def test_those_who_come_just_after_a_late_start_are_let_in(stage, format, rounds):
    club = Club(stage, 1, format, start=False, starts_at=iso_time(stage.clock.wall_ms() + 60_000))
    stage.clock.advance(90)
    for number in range(1, 6):
        club.enter(stage.player(name=f"P{number}"))
        stage.clock.advance(2)
    stage.clock.advance(25)
    assert club.play_out()["round"] == rounds


@pytest.mark.parametrize("after_s", [0.02, 0.07, 0.12, 0.17])
def test_entrants_who_return_during_the_first_step_end_the_outage(make_stage, after_s):
    stage = make_stage(store_delay=0.1)
    club = Club(stage, 4, "round-robin", start=False)
    stage.clock.advance(1)
    club.cut_off(*names(4))
    club.organiser.ok("start_tournament", tournament=club.code)
    stage.clock.advance(after_s)
    for away in club.players.values():
        FakeClient(stage, "192.0.2.1").send("hello", token=away.token)
    stage.clock.advance(3)
    assert (club.page()["about"]["held"], len(club.live())) == (None, 2)
