import doctest
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patternhall.engine import pattern_king
from patternhall.engine.pattern_king import (
    CELLS,
    DECKS,
    completing_cells,
    fills,
    find_goal,
    layouts,
    read_symbol,
)
from patternhall.engine.pattern_king.board import find_through
from patternhall.tools.harness.naive import goal_matches

COLOURS = ["blue", "green", "yellow", "red"]
DESIGNS = ["triangles", "dots", "stripes"]
PAIRS = [f"{colour} {design}" for colour, design in product(COLOURS, DESIGNS)]


def board_of(tiles):
    return [read_symbol(tiles[cell]) if cell in tiles else 0 for cell in range(19)]


def goal_of(*hexes):
    return [[q, r, read_symbol(name)] for q, r, name in hexes]


def test_k1_a_plain_symbol_is_the_bit_of_its_colour_and_design():
    assert [read_symbol(pair) for pair in PAIRS] == [1 << bit for bit in range(12)]


@pytest.mark.parametrize(
    ("symbol", "allowed"),
    [
        ("blue triangles", {"blue triangles"}),
        ("any dots", {"blue dots", "green dots", "yellow dots", "red dots"}),
        ("red any", {"red triangles", "red dots", "red stripes"}),
        ("red dots | blue stripes", {"red dots", "blue stripes"}),
        ("red/blue dots/stripes", {"red dots", "red stripes", "blue dots", "blue stripes"}),
        ("any any", set(PAIRS)),
    ],
)
def test_k1_each_kind_of_symbol_allows_its_pairs_and_no_others(symbol, allowed):
    assert {pair for pair in PAIRS if fills(read_symbol(symbol), read_symbol(pair))} == allowed
    assert {pair for pair in PAIRS if fills(read_symbol(pair), read_symbol(symbol))} == allowed


@pytest.mark.parametrize("text", ["", "red", "dots red", "pink dots", "red dots|", "red any/dots"])
def test_a_text_that_is_no_symbol_is_refused(text):
    with pytest.raises(ValueError, match=r"is no symbol|is none of"):
        read_symbol(text)


def test_k2_sharing_a_colour_and_a_design_is_not_sharing_a_pair():
    paired = read_symbol("red dots|blue stripes")
    assert not fills(paired, read_symbol("red stripes|blue dots"))
    assert fills(paired, read_symbol("any stripes"))


def test_k2_one_flexible_tile_is_a_different_pair_in_each_goal():
    board = board_of({8: "green dots", 9: "red dots|blue stripes"})
    assert find_goal(board, goal_of((0, 0, "green dots"), (1, 0, "red dots"))) == (8, 9)
    assert find_goal(board, goal_of((0, 0, "green dots"), (1, 0, "blue stripes"))) == (8, 9)


def test_k3_each_hex_needs_a_tile_of_its_own():
    assert find_goal(board_of({9: "any any"}), DECKS.goals[0]["hexes"]) is None


def test_k3_a_triangle_counts_in_either_sense_but_not_bent_open():
    goal = goal_of((0, 0, "red dots"), (1, 0, "blue dots"), (0, 1, "green dots"))
    for cells in permutations((9, 10, 14)):
        tiles = dict(zip(cells, ("red dots", "blue dots", "green dots"), strict=True))
        assert find_goal(board_of(tiles), goal) == cells
    assert find_goal(board_of({9: "red dots", 10: "blue dots", 15: "green dots"}), goal) is None


def test_k3_a_line_does_not_run_on_into_the_next_row():
    goal = goal_of((0, 0, "red dots"), (1, 0, "red dots"), (2, 0, "red dots"))
    assert find_goal(board_of(dict.fromkeys((1, 2, 3), "red dots")), goal) is None


def test_k7_the_board_is_a_hexagon_in_reading_order():
    assert [sum(r == row for _, r in CELLS) for row in range(-2, 3)] == [3, 4, 5, 4, 3]
    assert (CELLS[0], CELLS[9], CELLS[18]) == ((0, -2), (0, 0), (0, 2))
    assert len(layouts(DECKS.goals[0]["hexes"])) == 2 * 42  # both ways along each inner edge


tiles = st.one_of(st.sampled_from(DECKS.tiles), st.sampled_from(DECKS.tiles[-8:]), st.just(0))


@settings(max_examples=300)
@given(st.lists(tiles, min_size=19, max_size=19), st.sampled_from(DECKS.goals), st.integers(0, 18))
def test_k3_the_matcher_agrees_with_a_naive_one(board, card, cell):
    hexes = card["hexes"]
    matches = set(goal_matches(board, hexes))
    assert find_goal(board, hexes) in (matches or {None})
    through = {cells for cells in matches if cell in cells}
    assert find_through(board, hexes, cell) in (through or {None})
    if board[cell]:
        emptied = [*board[:cell], 0, *board[cell + 1 :]]
        assert (cell in completing_cells(emptied, hexes, board[cell])) == bool(through)


def test_the_packages_example_runs():
    failed, attempted = doctest.testmod(pattern_king)
    assert (failed, attempted > 0) == (0, True)
