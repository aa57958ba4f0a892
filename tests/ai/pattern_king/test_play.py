from itertools import count
from random import Random
from types import SimpleNamespace

import msgspec
import pytest

from patternhall.ai.pattern_king import LEVELS, choose, deadline, search
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.information_set import empty_cells, read_view, unseen_tiles
from patternhall.engine.levels import LADDER, NAMED
from patternhall.engine.pattern_king import DECKS, MODES, decks, find_goal, read_symbol
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.protocol.jobs import Turn
from patternhall.protocol.pattern_king import PatternKingAction
from tests.ai.pattern_king.views import arranged, hard_plays, play, played_until, turn_of
from tests.arena.levels import play_levels
from tests.engine.pattern_king.games import Game, duel, solo

# Goal 0 is blue triangles beside green dots, and goal 2 yellow dots beside red stripes.
# Cell 0 touches cells 1, 3 and 4, and cell 18 touches 14, 15 and 17.


def play_out(game, level, budget_ms=0):
    while game.match.result is None:
        choice = choose(turn_of(game, level), len(game.moves), budget_ms)
        msgspec.msgpack.decode(msgspec.msgpack.encode(choice.action), type=PatternKingAction)
        play(game, choice.action)
    return game.match.result


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("level", LEVELS)
def test_every_level_plays_a_whole_game_even_with_no_time_to_think(mode, level):
    assert play_out(Game(mode, mode.deal(Random(4), {})), level)["reason"] == "finished"


def test_every_level_that_a_room_offers_exists():
    assert set(DUEL.facts.levels) < set(LEVELS)


@pytest.mark.parametrize("level", LEVELS)
def test_k6_a_game_from_other_decks_is_still_played(level):
    goals = [
        {"id": 100 - card["id"] * 3, "points": 7, "hexes": [*card["hexes"][:4], [-1, 0, 4095]]}
        for card in DECKS.goals
    ]
    old = decks.Decks("old", tuple(goals), (3, 5, 6, 4095) * 12)
    assert play_out(duel(old.shuffled(Random(1))), level)["reason"] == "finished"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("empty", [[0], [0, 1], [0, 1, 2, 3]])
def test_with_no_goal_left_any_level_still_moves(level, empty):
    turn = Turn("pattern-king", "duel", level, 0, arranged({}, empty, []), ("place",), None)
    assert choose(turn, 1, None).action["cell"] in empty


@pytest.mark.parametrize("level", LEVELS)
def test_the_same_seed_gives_the_same_choice(level):
    turn = turn_of(played_until(DUEL, 2, empty=9), level)
    assert choose(turn, 7, None) == choose(turn, 7, None)


@pytest.mark.parametrize(("name", "number"), NAMED.items())
def test_a_name_plays_as_its_number(name, number):
    named, numbered = duel(), duel()
    assert play_out(named, name, None) == play_out(numbered, number, None)
    assert named.moves == numbered.moves


@pytest.mark.parametrize("level", LADDER[:4])
def test_a_weak_level_usually_sees_a_goal_that_it_can_complete(level):
    row, taken = ["red dots", "green dots"], 0
    for other in range(5, 19):
        view = arranged({4: "blue triangles"}, [0, other], row, mine=[0])
        turn = Turn("pattern-king", "duel", level, 0, view, ("place",), None)
        taken += choose(turn, other, None).action.get("slot") == 1
    assert taken >= 9


def test_delays_are_human_and_fit_the_clock():
    game = duel()
    delays = [choose(turn_of(game, "easy"), seed, None).delay_ms for seed in range(50)]
    assert 800 < min(delays) < 1_500 < 2_500 < max(delays) < 4_000
    for clock_ms in (0, 1, 900):
        assert choose(turn_of(game, "easy", clock_ms), 1, 500).delay_ms <= clock_ms / 3


def test_a_short_budget_or_clock_cuts_the_search_short(monkeypatch):
    ticks, played_out = count(), []
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 10))
    monkeypatch.setattr(search, "_next_turn", lambda *_: played_out.append(1) or 0)
    game = played_until(DUEL, 2, empty=12)

    def steps(budget_ms, clock_ms):
        played_out.clear()
        choose(turn_of(game, "hard", clock_ms), 1, budget_ms)
        return len(played_out)

    assert steps(None, None) > steps(450, None) == 3 > steps(450, 600) == 1


def test_hard_takes_a_goal_that_would_not_wait():
    view = arranged({4: "blue triangles"}, [0, 17, 18], ["red dots", "green dots"], mine=[0])
    assert hard_plays(view, ("place", "draw_tile")) == {"type": "place", "slot": 1, "cell": 0}


def test_hard_blocks_the_one_cell_when_there_are_too_many_tiles_to_burn():
    view = arranged({14: "yellow dots"}, [0, 2, 7, 18], ["red stripes"] * 3, theirs=[2])
    action = hard_plays(view, ("place", "draw_tile"))
    assert action["cell"] == 18
    assert action["slot"] >= 3


def test_hard_burns_one_tile_and_takes_the_other_when_it_cannot_block():
    row = ["red stripes", "red dots", "red stripes"]
    view = arranged({14: "yellow dots"}, [0, 15, 17, 18], row, mine=[], theirs=[2])
    assert hard_plays(view) in ({"type": "burn", "slot": 0}, {"type": "burn", "slot": 2})


def test_hard_draws_face_down_when_only_the_deck_can_win():
    view = arranged({4: "blue triangles"}, [0], [], mine=[0])
    assert hard_plays(view)["type"] == "burn"
    assert hard_plays(view, ("place", "draw_tile")) == {"type": "draw_tile"}


def test_hard_plays_for_the_win_and_not_for_the_points():
    """Green dots scores 3 for certain, which is one too few. Only a lucky draw gives 6."""
    tiles = {4: "blue triangles", 1: "yellow dots"}
    view = arranged(tiles, [0], ["green dots"], mine=[0, 2], scores=[0, 4])
    assert hard_plays(view, ("place", "draw_tile")) == {"type": "draw_tile"}
    assert hard_plays({**view, "scores": [0, 2]}, ("place", "draw_tile"))["slot"] == 0


def test_hard_keeps_clear_of_what_a_secret_goal_may_be():
    view = arranged({14: "yellow dots"}, [18], ["red stripes", "blue dots"] * 3)
    known = [{**card, "cells": None} for card in DECKS.goals if card["id"] not in (2, 29)]
    view = {**view, "goals": [[], [None]], "secret": [[], [0]], "goal_row": known}
    assert view["tile_row"][hard_plays(view, ("place", "draw_tile"))["slot"]] == read_symbol(
        "blue dots"
    )


def margin_after(view, board):
    points = [
        sum(goal["points"] for goal in goals if find_goal(board, goal["hexes"]))
        for goals in view["goals"]
    ]
    return points[view["turn"]] - points[1 - view["turn"]]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_two_cells_left_the_values_are_those_of_brute_force(seed):
    game = played_until(DUEL, seed, empty=2)
    open_goals = [game.view(seat)["goals"][seat] for seat in (0, 1)]
    view = {**game.view(game.turn), "goals": open_goals, "secret": [[], []]}
    unseen = unseen_tiles(view)
    odds = {tile: copies / unseen.total() for tile, copies in unseen.items()}
    evaluator = Evaluator(read_view(view, game.turn))
    for action, value in search.rate_placements(evaluator, deadline.Deadline(None)):
        board, row = list(view["board"]), list(view["tile_row"])
        board[action["cell"]] = row.pop(action["slot"])
        (last,) = empty_cells(board)
        margins = {
            tile: margin_after(view, [*board[:last], tile, *board[last + 1 :]])
            for tile in {*row, *odds}
        }
        stand = min(*map(margins.get, row), sum(margins[t] * p for t, p in odds.items()))
        expected = sum(
            odds[refill] * odds[after_burn] * min(stand, margins[refill], margins[after_burn])
            for refill in odds
            for after_burn in odds
        )
        assert value == pytest.approx(expected, abs=1e-3)


def test_following_the_hints_drafts_dear_goals_and_completes_nearly_all():
    assert play_out(solo(), "hard")["scores"][0] >= 75


def test_a_hint_on_a_full_board_is_one_restart_and_then_finish():
    game = solo().draft().fill()
    assert choose(turn_of(game, "hard"), 1, 500).action == {"type": "restart"}
    game.act("restart")
    assert choose(turn_of(game.fill(), "hard"), 1, 500).action == {"type": "finish"}


@pytest.mark.parametrize(
    ("a", "b", "pairs"),
    [("baseline", "greedy", 5), ("3", "1", 5), ("5", "3", 5), ("hard", "easy", 1)],
)
def test_the_stronger_player_comes_out_ahead(a, b, pairs):
    assert play_levels("pattern-king", a, b, pairs, seed=1).margin > 0
