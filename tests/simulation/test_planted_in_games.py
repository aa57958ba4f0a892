"""Faults planted in the games' own rules, which each game's oracle must catch."""

from patternhall.engine.hidden_patterns import run, show
from patternhall.engine.pattern_king import table
from patternhall.engine.pattern_king.duel import Duel
from tests.simulation.planted import caught_by, play_only, wrap


@caught_by("secret")
def test_a_leaked_face_down_goal(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "goals": state.table.goals}

    wrap(patch, Duel, "view", view)


@caught_by("secret")
def test_a_leaked_face_down_tile(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "drawn": state.table.drawn}

    wrap(patch, Duel, "view", view)


@caught_by("secret")
def test_the_next_board_in_a_new_field(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "preload": state.round.deal["sheets"][1]["board"]}

    wrap(patch, show.Show, "view", view)


@caught_by("score")
def test_a_wrong_score_in_the_show(patch):
    patch.setattr(show, "WRONG_END", -1)


@caught_by("score")
def test_a_wrong_time_in_a_run(patch):
    patch.setattr(run, "WRONG_ANSWER_MS", 5_000)


@caught_by("score", only=["illegal move"])
def test_a_goal_that_is_missed_near_the_centre(patch):
    def find(original, board, hexes, cell):
        return None if cell in (8, 9, 10) else original(board, hexes, cell)

    wrap(patch, table, "find_through", find)
    play_only(patch, "pattern-king", "duel")
