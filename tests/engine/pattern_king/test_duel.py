from random import Random

import pytest

from patternhall.engine.mode import BadOptions, Illegal
from patternhall.engine.pattern_king import find_goal, read_symbol
from patternhall.engine.pattern_king.duel import DUEL
from tests.engine.pattern_king.games import duel, random_action, stacked


def ids(goals):
    return [goal and goal["id"] for goal in goals]


def kinds(events):
    return [event["type"] for event in events]


def green_dots_away():
    """Seat 1 secretly holds goal 0, blue triangles by green dots, and the centre is the former."""
    deal = stacked([10, 11, 12, 13, 14, 15, 29, 0], ["blue triangles", "green dots", "green dots"])
    return duel(deal).draft()


def test_k4_a_goal_scores_once_for_its_owner_whoever_places():
    game = green_dots_away()
    events = game.act("place", slot=0, cell=10)
    assert events[1] == {"type": "completed", "seat": 1, "goal": 0, "points": 3, "cells": (9, 10)}
    assert kinds(game.act("place", slot=1, cell=8)) == ["placed"]
    assert game.view()["scores"] == (0, 3)


@pytest.mark.parametrize("seed", range(10))
def test_k4_a_goal_scores_as_soon_as_it_is_on_the_board(seed):
    rng = Random(seed)
    game = duel(DUEL.deal(rng, {}), center="wild")
    while game.turn is not None:
        action = random_action(game.view(game.turn), sorted(game.prompt), rng)
        game.act(action.pop("type"), **action)
        for seat in (0, 1):
            view = game.view(seat)
            done = [goal for goal in view["goals"][seat] if find_goal(view["board"], goal["hexes"])]
            assert done == [goal for goal in view["goals"][seat] if goal["cells"]]
            assert view["scores"][seat] == sum(goal["points"] for goal in done)


def test_k8_a_card_that_goes_is_replaced_in_its_slot():
    game = duel()
    goals, tiles = ids(game.deal["goals"]), game.deal["tiles"]
    assert (ids(game.view()["goal_row"]), list(game.view()["tile_row"])) == (goals[:6], tiles[1:7])
    game.act("pick_goal", slot=2)
    assert ids(game.view()["goal_row"]) == [*goals[:2], goals[6], *goals[3:6]]
    game.draft().act("burn", slot=0)
    game.act("place", slot=5, cell=0)
    view = game.view()
    assert list(view["tile_row"]) == [tiles[7], *tiles[2:6], tiles[8]]
    assert (view["burned"], view["board"][0], view["tiles_left"]) == ((tiles[1],), tiles[6], 59)
    assert view["last"] == {"seat": 0, "cell": 0}


def test_k9_the_centre_is_the_top_tile_or_an_extra_wild():
    plain, wild = duel(), duel(center="wild")
    assert plain.view()["board"] == (0,) * 9 + (plain.deal["tiles"][0],) + (0,) * 9
    assert wild.view()["board"][9] == read_symbol("any any")
    assert (plain.view()["tiles_left"], wild.view()["tiles_left"]) == (61, 62)
    assert (plain.view()["extra_wild"], wild.view()["extra_wild"]) == (False, True)


@pytest.mark.parametrize("first", [0, 1])
def test_k10_turns_alternate_through_twelve_picks_and_on_into_placing(first):
    game = duel(first=first)
    for pick in range(12):
        assert (game.turn, game.prompt) == ((first + pick) % 2, {"pick_goal", "draw_goal"})
        game.act("pick_goal", slot=0)
    assert (game.view()["phase"], game.turn) == ("place", first)
    assert [len(goals) for goals in game.view()["goals"]] == [6, 6]


def test_k10_either_seat_may_be_first():
    assert {DUEL.deal(Random(seed), {})["first"] for seed in range(20)} == {0, 1}


def test_k11_only_a_goal_drawn_face_down_is_secret():
    game = duel(stacked(range(8)))
    game.act("pick_goal", slot=1)
    assert game.act("draw_goal") == [{"type": "goal_drawn", "seat": 1}]
    seen = {seat: [ids(goals) for goals in game.view(seat)["goals"]] for seat in (0, 1, None)}
    assert seen == {0: [[1], [None]], 1: [[1], [7]], None: [[1], [None]]}
    assert game.view(1)["secret"] == ((), (0,))


def test_k11_a_secret_ends_with_its_goal_or_with_the_game():
    game = green_dots_away()
    game.act("place", slot=0, cell=10)
    assert ids(game.view(None)["goals"][1]) == [0, None, None, None, None, None]
    game.fold({"type": "forfeit", "at_ms": 0, "seats": [0], "reason": "resigned"})
    assert all(goal for goals in game.view(None)["goals"] for goal in goals)
    assert game.match.result == {"winners": [1], "scores": [0, 3], "reason": "resigned"}


def test_k12_one_burn_a_turn():
    game = duel().draft()
    game.act("burn", slot=0)
    assert (game.turn, game.prompt, game.view(1)["has_burned"]) == (0, {"place", "draw_tile"}, True)
    game.act("place", slot=0, cell=0)
    assert (game.turn, game.prompt) == (1, {"place", "draw_tile", "burn"})


def test_k12_a_face_down_draw_is_final_and_seen_only_by_the_drawer():
    game = duel().draft()
    tile = game.deal["tiles"][7]
    assert game.act("draw_tile") == [{"type": "tile_drawn", "seat": 0}]
    assert [game.view(seat)["drawn"] for seat in (0, 1, None)] == [tile, None, None]
    assert game.view(1)["has_drawn"]
    assert game.prompt == {"place"}
    with pytest.raises(Illegal, match="final"):
        game.act("place", slot=0, cell=0)
    game.act("place", cell=0)
    assert (game.view(1)["board"][0], game.view(0)["drawn"]) == (tile, None)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"slot": 0, "cell": 9}, "already has a tile"),
        ({"slot": 0, "cell": -1}, "no such cell"),
        ({"slot": 6, "cell": 0}, "slot from 0 to 5"),
        ({"slot": None, "cell": 0}, "first draw one"),
    ],
)
def test_k12_a_placement_needs_a_tile_and_an_empty_cell(fields, complaint):
    with pytest.raises(Illegal, match=complaint):
        duel().draft().act("place", **fields)


def test_k13_the_higher_score_wins_a_full_board_and_equal_scores_tie():
    won = duel(stacked([10, 11, 12, 13, 14, 15, 29, 0], ["blue triangles"] + ["green dots"] * 30))
    assert won.draft().fill().match.result == {
        "winners": [1],
        "scores": [0, 3],
        "reason": "finished",
    }
    tied = duel(stacked(tiles=["red dots"] * 30)).draft().fill()
    assert tied.match.result == {"winners": [], "scores": [0, 0], "reason": "finished"}
    assert (tied.view()["phase"], tied.turn, tied.match.prompt(0)) == ("over", None, ())


def test_k14_only_a_public_room_has_a_clock_unasked():
    assert DUEL.options({}, False) == {"center": "deck", "turn_seconds": None}
    assert DUEL.options({"turn_seconds": None}, True)["turn_seconds"] == 60
    assert DUEL.options({"turn_seconds": 600}, True)["turn_seconds"] == 600
    assert duel().match.deadline is None


@pytest.mark.parametrize(
    "options",
    [{"turn_seconds": seconds} for seconds in (0, 9, 601, 60.0, "60", True, [])]
    + [{"center": "blue"}, {"center": []}, {"centre": "wild"}],
)
def test_k14_bad_options_are_refused_by_name(options):
    with pytest.raises(BadOptions, match=next(iter(options))):
        DUEL.options(options, False)


def test_k14_only_a_finished_turn_or_an_outage_resets_the_clock():
    game = duel(turn_seconds=10).draft()
    game.act("burn", at_ms=2_000, slot=0)
    game.act("draw_tile", at_ms=4_000)
    assert game.match.deadline == 10_000
    game.act("place", at_ms=6_000, cell=0)
    assert game.match.deadline == 16_000
    game.fold({"type": "resume", "at_ms": 50_000})
    assert game.match.deadline == 60_000


def test_k14_a_timeout_in_the_draft_draws_a_goal():
    game = duel(turn_seconds=10)
    assert kinds(game.expire()) == ["timed_out", "goal_drawn"]
    assert (game.turn, game.view(1)["goals"][0], game.match.deadline) == (1, [None], 20_000)


def test_k14_a_timeout_puts_a_face_down_tile_on_the_first_empty_cell():
    game = duel(turn_seconds=10).draft()
    game.expire()
    game.act("draw_tile")
    game.expire()
    assert list(game.view()["board"][:3]) == [*game.deal["tiles"][7:9], 0]
    assert game.view()["timeouts"] == (1, 1)


def test_k14_the_third_timeout_in_a_row_forfeits():
    game = duel(turn_seconds=10).draft()
    for cell, plays in enumerate([False, False, True, False, False], start=14):
        if plays:
            game.act("place", slot=0, cell=13)
        else:
            game.expire()
        game.act("place", slot=0, cell=cell)
    game.act("burn", slot=0)
    board = game.view()["board"]
    assert kinds(game.expire()) == ["timed_out", "forfeited", "game_over"]
    assert (game.match.result["winners"], game.match.result["reason"]) == ([1], "timeout")
    assert (game.view()["board"], game.match.deadline) == (board, None)
