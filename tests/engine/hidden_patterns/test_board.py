import doctest
from collections import Counter
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patternhall.engine import hidden_patterns
from patternhall.engine.hidden_patterns import find_matches, turns
from patternhall.engine.hidden_patterns.board import SQUARES, read_square
from patternhall.engine.hidden_patterns.deal import deal_sheet
from patternhall.engine.mode import Illegal
from patternhall.tools.harness.naive import arrow_matches

SHEETS = [deal_sheet(Random(seed)) for seed in range(300)]
TARGETS = [(a + b, c + d) for a, b, c, d in product("NESW", repeat=4)]


def mirror(target):
    return tuple(row[::-1].translate(str.maketrans("EW", "WE")) for row in target)


def board_with(placed, board=("N" * 10,) * 8):
    rows = list(board)
    for square, block in placed:
        r, c = SQUARES[square]
        for row, arrows in enumerate(block, r):
            rows[row] = rows[row][:c] + arrows + rows[row][c + 2 :]
    return rows


def test_h1_the_board_is_eight_rows_of_ten_arrows():
    assert (len(SQUARES), SQUARES["A1"], SQUARES["H10"]) == (80, (0, 0), (7, 9))
    for sheet in SHEETS:
        assert [len(row) for row in sheet["board"]] == [10] * 8
        assert set("".join(sheet["board"])) == set("NESW")


def test_h2_a_quarter_turn_moves_the_arrows_and_turns_them():
    assert turns(["NE", "SW"]) == [("NE", "SW"), ("WE", "NS"), ("EN", "WS"), ("NS", "WE")]
    assert all(turns(turns(target)[3])[1] == target for target in TARGETS)


def test_h3_a_match_at_any_turn_is_named_by_its_top_left_square():
    squares = ("A1", "C7", "G1", "G9")
    board = board_with(zip(squares, turns(["NE", "SW"]), strict=True))
    assert find_matches(board, ["NE", "SW"]) == squares


def test_h3_a_mirror_image_is_no_match_unless_it_is_also_a_turn():
    chiral, symmetric = ("EE", "SW"), ("EW", "SS")
    assert find_matches(board_with([("C7", mirror(chiral))]), chiral) == ()
    assert "C7" in find_matches(board_with([("C7", mirror(symmetric))]), symmetric)


def test_h3_matches_may_overlap():
    board = board_with([("B2", ("EE", "SS")), ("B3", ("EE", "SS"))])
    assert find_matches(board, ("EE", "SS")) == ("B2", "B3")


@given(st.data())
def test_h3_the_solver_agrees_with_a_naive_one(data):
    target = data.draw(st.sampled_from(TARGETS))
    noise = data.draw(st.lists(st.text("NESW", min_size=10, max_size=10), min_size=8, max_size=8))
    corners = st.sampled_from([f"{row}{column}" for row in "ABCDEFG" for column in range(1, 10)])
    blocks = st.sampled_from(turns(target) + turns(mirror(target)))
    board = board_with(data.draw(st.lists(st.tuples(corners, blocks), max_size=25)), noise)
    assert find_matches(board, target) == arrow_matches(board, target)


def test_h3_the_solver_agrees_with_a_naive_one_on_every_target():
    board = SHEETS[0]["board"]
    assert all(find_matches(board, target) == arrow_matches(board, target) for target in TARGETS)


def test_h4_three_targets_have_twelve_different_turns():
    for sheet in SHEETS:
        assert len(sheet["targets"]) == 3
        assert len({turned for target in sheet["targets"] for turned in turns(target)}) == 12


def test_h5_every_target_has_three_to_eight_matches_and_no_count_is_a_safe_guess():
    counts = Counter(len(arrow_matches(s["board"], t)) for s in SHEETS for t in s["targets"])
    assert sorted(counts) == [3, 4, 5, 6, 7, 8]
    assert max(counts.values()) < counts.total() / 3


def test_h5_matches_lie_at_every_turn_and_overlap_at_times():
    turned, overlaps = Counter(), 0
    for board, target in ((s["board"], t) for s in SHEETS for t in s["targets"]):
        corners = [SQUARES[square] for square in find_matches(board, target)]
        blocks = [(board[r][c : c + 2], board[r + 1][c : c + 2]) for r, c in corners]
        turned.update(map(turns(target).index, blocks))
        overlaps += any(np.abs(np.subtract(a, b)).max() == 1 for a, b in combinations(corners, 2))
    assert min(turned[k] for k in range(4)) > turned.total() / 5
    assert overlaps > 0


def test_h5_mirror_images_come_no_more_often_than_by_chance():
    mirrors = [
        len(find_matches(sheet["board"], mirror(target)))
        for sheet in SHEETS
        for target in sheet["targets"]
        if mirror(target) not in turns(target)
    ]
    by_chance = 63 * 4 / 256
    assert sum(mirrors) / len(mirrors) < 1.25 * by_chance


@pytest.mark.parametrize("text", ["C7", "c7", " C 7 ", "\tc\n7"])
def test_h7_letter_case_and_spaces_do_not_matter(text):
    assert read_square(text) == "C7"


@pytest.mark.parametrize("text", ["J3", "C11", "7", "", "C", "C0", "7C", "C7C8", "C-7"])
def test_h7_text_that_names_no_square_is_refused(text):
    with pytest.raises(Illegal, match="names no square"):
        read_square(text)


def test_h20_the_same_seed_gives_the_same_sheet_in_every_version():
    """If this fails, an upgrade would change the Daily's board in the middle of a day."""
    sheet = deal_sheet(Random(bytes(range(32))))
    assert " ".join(sheet["board"]) == (
        "NNNNESENEW SWWEWNNNWS WEWNWWSWNN WNNEEWNNNE NNEWWEESEW ESSWESWNSS NWENEWEWEE NSSSENENEE"
    )
    assert sheet["targets"] == [["SE", "WE"], ["WS", "WE"], ["NE", "EW"]]


def test_the_packages_example_runs():
    assert doctest.testmod(hidden_patterns) == (0, 3)
