"""Whole tournaments of each format, on the fake clock."""

from itertools import combinations

from tests.server.play import KING, king_move, run_board, win_rated
from tests.server.tournaments.club import Club

ARROWS = "hidden-patterns"


def meetings(club):
    rounds = range(1, club.page()["round"] + 1)
    pairings = [each for number in rounds for each in club.page(round=number)["pairings"]]
    return sorted(sorted(each["players"]) for each in pairings if len(each["players"]) == 2)


def test_a_swiss_sends_each_game_unasked_and_runs_to_its_end(stage):
    club = Club(stage, 5, rounds=3, start=False)
    second_device = stage.player(token=club.named("P0").token)
    assert (club.page()["status"], club.page()["round"]) == ("waiting", 0)
    club.start()
    (update,) = club.named("P0").updates.values()
    assert (update["tournament"], update["status"]) == (club.code, "playing")
    assert update["clock_ms"] and update["seat"] is not None
    assert list(second_device.updates) == [update["room"]]
    assert stage.player().error("join", room=update["room"]) == "room_full"

    page = club.play_out()
    assert (page["round"], len(set(page["rooms"])), page["about"]["ending"]) == (3, 6, "finished")
    assert sum(club.points().values()) == 6 + 3
    assert (page["standings"][0]["player"]["name"], page["standings"][0]["points"]) == ("P0", 3)
    assert len(stage.app.tournaments.runner) == 0


def test_in_a_round_robin_all_meet_once(stage):
    club = Club(stage, 5, "round-robin")
    assert club.play_out()["round"] == 5
    assert meetings(club) == sorted(map(sorted, combinations(club.players, 2)))
    assert club.points() == {"P0": 4, "P1": 3, "P2": 2, "P3": 1, "P4": 0}


def test_a_best_of_five_changes_seats_and_stops_once_it_is_decided(stage):
    club = Club(stage, 2, "round-robin", games=5, break_seconds=20)
    first, second = club.players.values()
    for loser in (second, first, second, second):
        (pairing,) = club.live()
        loser.ok("resign", room=pairing["live"])
        stage.clock.advance(18)
        assert not club.live()
        stage.clock.advance(3)
    page = club.page()
    assert [first.updates[room]["seat"] for room in page["rooms"]] == [0, 1, 0, 1]
    assert (page["status"], page["pairings"][0]["scores"]) == ("over", [3, 1])
    assert [(row["points"], row["game_difference"]) for row in page["standings"]] == [
        (1, 2),
        (0, -2),
    ]


def test_a_draw_is_half_a_point(make_stage):
    stage = make_stage(time_scale=100)
    page = Club(stage, 2, game=ARROWS).page
    stage.clock.advance(10)
    assert [(row["rank"], row["points"]) for row in page()["standings"]] == [(1, 0.5), (1, 0.5)]


def test_a_race_of_64_is_one_board_ranked_by_time(stage):
    club = Club(stage, 64, "race", ARROWS, start=False)
    assert stage.player().error("enter", tournament=club.code) == "room_full"
    club.start()
    (room,) = club.page()["rooms"]
    for name in ("P7", "P3"):
        run_board(stage, club.named(name), room)
    for player in club.players.values():
        player.ask("resign", room=room)
    stage.clock.advance(1)
    first, second, *rest = club.page()["standings"]
    assert [(row["player"]["name"], row["points"]) for row in (first, second)] == [
        ("P7", 63),
        ("P3", 62),
    ]
    assert first["time_ms"] < second["time_ms"]
    assert {(row["rank"], row["points"]) for row in rest} == {(3, 0)}


def test_an_ai_league_plays_itself(stage):
    club = Club(stage, 0, "round-robin", ARROWS, start=False)
    for level in ("easy", "normal", "perfect"):
        club.organise("enter", level=level)
    assert club.organiser.error("enter", tournament=club.code, level="wise") == "malformed"
    club.start()
    stage.clock.advance(3 * 3600)
    page = club.page()
    assert (page["status"], len(page["rooms"])) == ("over", 3)
    assert page["standings"][0]["level"] == "perfect"


def test_there_are_no_hints_even_against_the_ai(stage):
    club = Club(stage, 1, start=False)
    club.organise("enter", level="easy")
    club.start()
    (room,) = club.page()["rooms"]
    club.named("P0").prompted(room)
    assert club.named("P0").error("hint", room=room) == "forbidden"


def test_a_game_over_the_daily_limit_is_unrated_from_its_start(stage):
    club, rated = Club(stage, 2, "round-robin", rated=True, games=5), []
    pair = list(club.players.values())
    while live := club.live():
        room = live[0]["live"]
        rated.append(pair[0].until(room).get("rated", False))
        win_rated(room, *pair)
        pair.reverse()
        stage.clock.advance(1)
    assert rated == [True, True, True, False, False]


def test_only_like_against_like_is_rated(stage):
    club = Club(stage, 2, "round-robin", rated=True, start=False)
    club.enter(stage.player(bot=True))
    club.start()
    while live := club.live():
        room, pair = live[0]["live"], [club.players[id] for id in live[0]["players"]]
        for _ in pair:
            king_move(next(each for each in pair if each.updates[room]["prompt"]), room)
        club.play_round()
    ratings = [player.ok("profile")["ratings"] for player in club.players.values()]
    assert [[(each["game"], each["games"]) for each in own] for own in ratings] == [
        [(KING, 1)],
        [(KING, 1)],
        [],
    ]


def test_ending_a_race_keeps_the_times_so_far(stage):
    club = Club(stage, 3, "race", ARROWS)
    (room,) = club.page()["rooms"]
    run_board(stage, club.named("P1"), room)
    club.organise("end_tournament")
    assert club.points() == {"P1": 2, "P0": 0, "P2": 0}
    assert club.named("P0").updates[room]["status"] == "over"
