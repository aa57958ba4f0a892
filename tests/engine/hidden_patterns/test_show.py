from dataclasses import replace
from random import Random

import pytest

from patternhall.engine.hidden_patterns import find_matches
from patternhall.engine.hidden_patterns.show import SHOW
from patternhall.engine.mode import Illegal
from tests.engine.hidden_patterns.table import Table

WRONG = "H10"


def show(levels=(None, None), dice=((6, 1),)):
    return Table("show", levels, dice=dice)


@pytest.fixture
def table():
    """Round 1, with seat 0 to play."""
    return show().expire()


def position(table):
    view = table.view()
    return view["phase"], view["turn"], view["scores"]


def find_all(table):
    """Leaves the finder of the last match in its bonus window."""
    for square in table.hidden():
        if table.view()["phase"] == "bonus":
            table.act("pass")
        table.answer(square)


def pass_out_round(table):
    while table.view()["phase"] != "reveal":
        table.act("pass")
    return table.expire()


def test_h6_a_round_goes_on_after_its_last_match(table):
    find_all(table)
    assert table.act("pass").view()["phase"] == "turn"
    assert table.view()["matches"] is None


def test_h6_one_match_more_would_look_the_same_until_the_reveal(table):
    other, state = show().expire(), table.match.state
    longer = replace(state.round, matches=(*state.round.matches, "nowhere"))
    other.match = replace(other.match, state=replace(state, round=longer))
    for square in [WRONG, *table.hidden()]:
        assert table.answer(square).events == other.answer(square).events
        assert table.view() == other.view()
        assert table.act("pass").events == other.act("pass").events


@pytest.mark.parametrize("square", ["H1", "A10", "h 10"])
def test_h7_the_last_row_and_column_can_be_answered_and_are_wrong(table, square):
    assert position(table.answer(square)) == ("turn", 1, (-1, 0))


def test_h7_text_that_names_no_square_costs_nothing(table):
    with pytest.raises(Illegal):
        table.answer("J3")
    assert position(table.answer(f" {table.hidden()[0].lower()} ")) == ("bonus", 0, (1, 0))


def test_h8_three_seconds_of_countdown_show_no_board_or_target():
    table = show()
    view = table.view()
    assert (view["phase"], view["board"], view["target"]) == ("countdown", None, None)
    assert (table.clock_ms, table.match.prompt(0), table.match.prompt(1)) == (3_000, (), ())


def test_h9_the_dice_are_rolled_again_on_a_tie():
    rolls = [SHOW.deal(Random(seed), {})["dice"] for seed in range(60)]
    assert any(len(dice) > 1 for dice in rolls)
    assert {die for dice in rolls for roll in dice for die in roll} == {1, 2, 3, 4, 5, 6}
    for *ties, last in rolls:
        assert last[0] != last[1]
        assert all(first == second for first, second in ties)


@pytest.mark.parametrize(("dice", "starter"), [([[5, 2]], 0), ([[3, 3], [1, 4]], 1)])
def test_h9_the_higher_roll_starts_and_then_starters_alternate(dice, starter):
    table = show(dice=dice).expire()
    for _ in range(6):
        assert table.view()["turn"] == starter
        pass_out_round(table)
        starter = 1 - starter


@pytest.mark.parametrize(
    ("levels", "turn_ms"),
    [
        ((None, None), 10_000),
        ((None, "hard"), 10_000),
        (("easy", None), 20_000),
        ((None, "1"), 20_000),
        (("2", None), 10_000),
    ],
)
def test_h10_a_turn_has_a_clock_and_running_out_is_a_pass(levels, turn_ms):
    table = show(levels).expire()
    assert table.clock_ms == turn_ms
    assert position(table.expire()) == ("turn", 1, (0, 0))
    assert (table.view()["passes"], table.clock_ms) == (1, turn_ms)


def test_h10_nobody_acts_late_or_out_of_turn(table):
    with pytest.raises(Illegal, match="nothing to decide"):
        table.act("pass", seat=1)
    with pytest.raises(Illegal, match="run out"):
        table.wait(10_001).act("pass")


def test_h11_a_new_match_gains_a_point_and_a_wrong_or_found_square_loses_one(table):
    square = table.hidden()[0]
    assert position(table.answer(square).act("pass")) == ("turn", 1, (1, 0))
    assert position(table.answer(square)) == ("turn", 0, (1, -1))
    assert position(table.answer(WRONG)) == ("turn", 1, (0, -1))
    assert table.view()["found"] == ({"square": square, "seat": 0},)


def test_h11_a_wrong_end_loses_two_and_a_right_one_gains_three(table):
    assert position(table.act("end")) == ("turn", 1, (-2, 0))
    find_all(table)
    before = table.act("pass").view()
    after = table.act("end").view()
    assert after["phase"] == "reveal"
    assert after["scores"][before["turn"]] == before["scores"][before["turn"]] + 3


def test_h12_a_right_answer_opens_five_seconds_for_end_or_pass_only(table):
    table.wait(9_000).answer(table.hidden()[0])
    assert (table.clock_ms, table.match.prompt(0)) == (5_000, ("pass", "end"))
    with pytest.raises(Illegal, match="not open"):
        table.answer(table.hidden()[0])
    assert position(table.expire()) == ("turn", 1, (1, 0))


def test_h12_end_in_the_bonus_window_scores_as_on_a_turn(table):
    assert position(table.answer(table.hidden()[0]).act("end")) == ("turn", 1, (-1, 0))
    find_all(table)
    before = table.view()
    after = table.act("end").view()
    assert after["scores"][before["turn"]] == before["scores"][before["turn"]] + 3


def test_h13_six_passes_or_timeouts_in_a_row_end_the_round_without_points(table):
    table.act("pass").expire().act("pass").expire().act("pass")
    assert table.view()["phase"] == "turn"
    assert position(table.expire()) == ("reveal", None, (0, 0))


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda table: table.answer(WRONG),
        lambda table: table.act("end"),
        lambda table: table.answer(table.hidden()[0]).act("pass"),
        lambda table: table.answer(table.hidden()[0]).expire(),
    ],
)
def test_h13_any_answer_or_end_resets_the_count_and_a_bonus_window_adds_nothing(table, interrupt):
    for _ in range(5):
        table.act("pass")
    interrupt(table)
    for _ in range(5):
        assert table.act("pass").view()["phase"] == "turn"
    assert table.act("pass").view()["phase"] == "reveal"


def test_h13_a_round_ends_after_a_hundred_turns(table):
    for _ in range(99):
        table.answer(WRONG)
    assert table.answer(table.hidden()[0]).view()["phase"] == "bonus"
    assert position(table.act("pass")) == ("reveal", None, (-50, -48))


def test_h14_every_match_is_shown_for_four_seconds_beside_those_found(table):
    matches = table.hidden()
    table.answer(matches[0])
    for _ in range(7):
        table.act("pass")
    view = table.view(None)
    assert (view["phase"], table.clock_ms, list(view["matches"])) == ("reveal", 4_000, matches)
    assert [find["square"] for find in view["found"]] == matches[:1]
    assert table.expire().view()["matches"] is None


def test_h15_six_rounds_play_three_targets_on_each_of_two_boards(table):
    rounds = []
    while table.match.result is None:
        rounds.append((table.view()["board"], table.view()["target"]))
        pass_out_round(table)
    first, second = table.deal["sheets"]
    assert first["board"] != second["board"]
    assert rounds == [(s["board"], target) for s in (first, second) for target in s["targets"]]
    assert table.view()["matches"] == find_matches(*rounds[-1])
    assert table.match.result == {"winners": [], "scores": [0, 0], "reason": "finished"}


def test_h15_the_higher_total_wins_even_below_zero(table):
    table.act("end").answer(WRONG)
    while table.match.result is None:
        pass_out_round(table)
    assert table.match.result == {"winners": [1], "scores": [-2, -1], "reason": "finished"}
    assert table.view()["round_scores"] == ((-2, -1), *[(0, 0)] * 5)


def test_r1_resigning_loses_whatever_the_score(table):
    table.answer(table.hidden()[0]).move("forfeit", seats=[0], reason="resigned")
    assert table.match.result == {"winners": [1], "scores": [1, 0], "reason": "resigned"}


def test_r4_after_an_outage_the_phase_starts_in_full(table):
    assert table.wait(60_000).move("resume").clock_ms == 10_000
    assert position(table) == ("turn", 0, (0, 0))
