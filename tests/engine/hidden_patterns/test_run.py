import pytest

from patternhall.engine.hidden_patterns import find_matches
from patternhall.engine.hidden_patterns.run import DAILY, PRACTICE, RACE
from patternhall.engine.match import seen_by
from tests.engine.hidden_patterns.table import Table

WRONG = "H10"
HALF_AN_HOUR_MS = 30 * 60_000


@pytest.fixture(params=["practice", "daily"])
def solo(request):
    return Table(request.param, [None]).expire()


@pytest.fixture
def race():
    return Table("race", [None] * 3).expire()


def all_matches(table):
    return tuple(find_matches(table.deal["board"], target) for target in table.deal["targets"])


def test_h6_finding_the_last_match_does_not_move_on(solo):
    for square in solo.hidden():
        solo.answer(square)
    view = solo.view()
    assert (view["target_number"], view["matches"], view["targets"]) == (1, (), [])


@pytest.mark.parametrize(("mode", "seats"), [("practice", 1), ("daily", 1), ("race", 2)])
def test_h8_three_seconds_of_countdown_show_nothing_and_are_not_timed(mode, seats):
    table = Table(mode, [None] * seats)
    for view in (table.view(0), table.view(None)):
        assert (view["phase"], view["board"], view["target"]) == ("countdown", None, None)
    assert (table.clock_ms, table.match.prompt(0)) == (3_000, ())
    assert table.expire().view()["time_ms"] == 0


def test_h17_three_targets_come_in_turn_on_one_board_and_the_score_is_the_time(solo):
    for number, target in enumerate(solo.deal["targets"], 1):
        view = solo.view()
        assert (view["board"], view["target"]) == (solo.deal["board"], target)
        assert (view["target_number"], view["found"]) == (number, ())
        assert solo.wait(7_000).clear_target().view()["matches"] == all_matches(solo)[:number]
    assert solo.match.result == {"winners": [0], "scores": [21_000], "reason": "finished"}
    assert solo.wait(5_000).view()["time_ms"] == 21_000


def test_h18_a_wrong_or_repeated_answer_adds_ten_seconds_and_an_early_end_twenty(solo):
    square = solo.hidden()[0]
    assert solo.answer(WRONG).view()["penalty_ms"] == 10_000
    assert solo.answer(square).answer(square).view()["penalty_ms"] == 20_000
    view = solo.wait(500).act("end").view()
    assert (view["time_ms"], view["target_number"], view["found"]) == (40_500, 1, (square,))
    assert solo.finish_run().match.result["scores"] == [40_500]


def test_h19_giving_up_shows_every_match_of_all_three_targets(solo):
    view = solo.act("give_up").view()
    assert (view["matches"], view["targets"]) == (all_matches(solo), solo.deal["targets"])
    assert solo.match.result == {"winners": [], "scores": [None], "reason": "gave_up"}


def test_h19_a_racer_who_gives_up_sees_the_matches_only_once_the_race_is_over(race):
    assert race.act("give_up", 0).view(0)["matches"] == ()
    assert race.finish_run(1).view(0)["matches"] == ()
    assert race.finish_run(2).view(0)["matches"] == all_matches(race)


def test_h19_a_run_ends_after_thirty_minutes_and_an_outage_counts(solo):
    assert solo.answer(WRONG).clock_ms == HALF_AN_HOUR_MS
    solo.wait(60_000).move("resume")
    assert (solo.clock_ms, solo.view()["time_ms"]) == (HALF_AN_HOUR_MS - 60_000, 70_000)
    assert solo.expire().match.result == {"winners": [], "scores": [None], "reason": "timeout"}
    assert solo.view()["matches"] == all_matches(solo)


def test_h20_only_the_daily_asks_for_the_deal_of_the_day_and_it_seats_one_person():
    assert [mode.facts.daily for mode in (PRACTICE, DAILY, RACE)] == [False, True, False]
    assert (list(DAILY.facts.seats), DAILY.facts.levels) == ([1], ())


def test_h21_two_to_64_racers_start_together_with_their_own_finds_and_penalties(race):
    assert list(RACE.facts.seats) == list(range(2, 65))
    square = race.hidden()[0]
    race.answer(square, 0).answer(square, 1).answer(WRONG, 1)
    runs = [(race.view(seat)["found"], race.view(seat)["penalty_ms"]) for seat in range(3)]
    assert runs == [((square,), 0), ((square,), 10_000), ((), 0)]


def test_h21_the_lowest_time_wins_not_the_first_to_finish(race):
    race.act("give_up", 2).answer(WRONG, 0).wait(1_000).finish_run(0).wait(1_000).finish_run(1)
    assert (race.match.result["winners"], race.match.result["scores"]) == (
        [1],
        [11_000, 2_000, None],
    )


def test_h21_equal_best_times_share_the_win_and_the_half_hour_ends_the_rest(race):
    race.wait(900).finish_run(0).finish_run(2).expire()
    result = race.match.result
    assert result.pop("endings") == ["finished", "timeout", "finished"]
    assert result == {"winners": [0, 2], "scores": [900, None, 900], "reason": "finished"}


def test_h21_a_rivals_answers_and_wrong_ends_make_no_sound(race):
    before = race.match.seq, race.view(1), race.view(None)
    for action in [{"kind": "end"}, *({"kind": "answer", "square": s} for s in race.hidden())]:
        race.act(seat=0, **action)
        assert seen_by(race.events, 1) == seen_by(race.events, None) == []
    assert (race.match.seq, race.view(1), race.view(None)) == before


def test_h21_a_racer_learns_each_rivals_target_and_who_has_finished(race):
    race.clear_target(0).finish_run(2)
    assert race.view(1)["rivals"] == [
        {"seat": 0, "target_number": 2, "finished": False},
        {"seat": 2, "target_number": 3, "finished": True},
    ]
    assert race.view(1)["matches"] == ()


def test_h21_a_spectator_sees_the_slowest_running_seats_target_and_no_finds(race):
    race.clear_target(0).clear_target(1).answer(race.hidden(2)[0], 2)
    view = race.view(None)
    assert (view["target"], view["found"], view["matches"]) == (race.deal["targets"][0], (), ())
    assert race.act("give_up", 2).view(None)["target"] == race.deal["targets"][1]


def test_r1_resigning_a_race_ends_that_seats_run_only(race):
    race.move("forfeit", seats=[1], reason="resigned")
    assert (race.match.result, race.match.in_play(), race.match.prompt(1)) == (None, [0, 2], ())
