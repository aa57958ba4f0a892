from collections import Counter
from itertools import pairwise
from random import Random
from statistics import mean

import pytest

from patternhall.ai.hidden_patterns import LEVELS, choose
from patternhall.engine.catalogue import MODES
from patternhall.engine.hidden_patterns import turns
from patternhall.engine.hidden_patterns.board import blocks
from patternhall.engine.levels import LADDER, NAMED
from patternhall.protocol.jobs import Turn
from tests.arena.levels import play_game, play_levels
from tests.engine.hidden_patterns.table import Table

pytestmark = pytest.mark.long

HUMAN = ("easy", "normal", "hard")
SHOW, RACE = MODES["hidden-patterns", "show"], MODES["hidden-patterns", "race"]


def turn_at(table, level, clock_ms=None):
    seat = table.view().get("turn", 0)
    mode, actions = table.match.mode.facts.mode, table.match.prompt(seat)
    clock_ms = table.clock_ms if clock_ms is None else clock_ms
    return Turn("hidden-patterns", mode, level, seat, table.view(seat), actions, clock_ms)


@pytest.fixture(scope="module")
def habits():
    """Per level, each decision of some games against itself: its kind, delay and view."""
    habits = {level: [] for level in (*HUMAN, "perfect")}
    for level, decisions in habits.items():
        rng = Random(0)
        for seed in range(25):
            table = Table("show", (level, level), seed).expire()
            while table.match.result is None:
                if table.view()["turn"] is None:
                    table.expire()
                    continue
                turn = turn_at(table, level)
                choice = choose(turn, rng.getrandbits(53), None)
                table.wait(choice.delay_ms).move("act", seat=turn.seat, action=choice.action)
                event = table.events[0].body
                kind = event.get("verdict") or (event["type"], event.get("right"))
                decisions.append((kind, choice, turn.view))
    return habits


def falls(values):
    return all(earlier > later for earlier, later in pairwise(values))


def test_h16_a_higher_level_spots_more_and_errs_less(habits):
    kinds = [Counter(kind for kind, _, _ in habits[level]) for level in HUMAN]
    turns_had = [sum(view["phase"] == "turn" for _, _, view in habits[level]) for level in HUMAN]
    early, right = ("called_end", False), ("called_end", True)
    assert falls(-kind["match"] / had for kind, had in zip(kinds, turns_had, strict=True))
    assert falls(kind["wrong"] / had for kind, had in zip(kinds, turns_had, strict=True))
    assert falls(kind[early] / (kind[early] + kind[right]) for kind in kinds)
    assert all(kind["wrong"] and kind[early] and not kind["repeat"] for kind in kinds)


def test_h16_a_higher_level_answers_sooner_and_delays_vary(habits):
    delays = [[c.delay_ms for kind, c, _ in habits[level] if kind == "match"] for level in HUMAN]
    assert falls(map(mean, delays))
    assert all(min(times) > 300 and max(times) > 3 * min(times) for times in delays)


def test_h16_perfect_never_errs(habits):
    kinds = {kind for kind, _, view in habits["perfect"] if view["phase"] == "turn"}
    assert kinds == {"match"}
    assert sum(kind == ("called_end", True) for kind, _, _ in habits["perfect"]) == 25 * 6


def test_h16_a_slip_is_one_arrow_off_or_a_mirror_image(habits):
    slips = [(c.action["square"], view) for kind, c, view in habits["easy"] if kind == "wrong"]
    sorts = Counter()
    for square, view in slips:
        block = blocks(view["board"])[square]
        turned = ["".join(rows) for rows in turns(view["target"])]
        mirrored = (block[1::-1] + block[:1:-1]).translate(str.maketrans("EW", "WE"))
        off = min(sum(a != b for a, b in zip(block, t, strict=True)) for t in turned)
        sorts["mirror" if mirrored in turned else off] += 1
    assert set(sorts) == {"mirror", 1}


def test_h16_nobody_calls_end_before_three_finds(habits):
    ends = [v for level in HUMAN for _, c, v in habits[level] if c.action["type"] == "end"]
    assert min(len(view["found"]) for view in ends) == 3


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("clock_ms", [0, 1, 700, 10_000])
def test_the_delay_fits_the_clock_and_the_choice_follows_from_the_seed(level, clock_ms):
    turn = turn_at(Table("show", (None, None)).expire(), level, clock_ms)
    for seed in range(20):
        choice = choose(turn, seed, 500)
        assert 0 <= choice.delay_ms <= clock_ms * 0.9
        assert choice == choose(turn, seed, None)


def test_the_scripted_player_finds_a_match_on_half_of_its_turns():
    table = Table("show", (None, None)).expire()
    actions = [choose(turn_at(table, "scripted"), seed, None).action for seed in range(600)]
    squares = [action["square"] for action in actions if action != {"type": "pass"}]
    assert 260 < len(squares) < 340
    assert set(squares) == set(table.hidden())


@pytest.mark.parametrize(
    ("a", "b", "least"),
    [("normal", "easy", 0.75), ("hard", "normal", 0.75), ("scripted", "easy", 0.5)],
)
def test_the_ladder(a, b, least):
    assert play_levels("hidden-patterns", a, b, 15).score > least


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LADDER)))
def test_each_level_is_a_fair_step_above_the_last(lower, higher):
    assert 0.5 < play_levels("hidden-patterns", higher, lower, 30).score < 0.9


@pytest.mark.parametrize(("name", "number"), NAMED.items())
def test_a_name_plays_as_its_number(name, number):
    table = Table("show", (None, None)).expire()
    for seed in range(20):
        assert choose(turn_at(table, name), seed, None) == choose(
            turn_at(table, number), seed, None
        )


def test_every_level_finishes_a_race_and_higher_ones_sooner():
    rng, levels = Random(0), (*LADDER, "perfect")
    races = [play_game(RACE, RACE.deal(rng, {}), levels, rng) for _ in range(60)]
    assert falls(mean(race["scores"][seat] for race in races) for seat in range(len(levels)))
