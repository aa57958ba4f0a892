import json
from random import Random

import pytest

from patternhall.cli import main
from patternhall.tools.arena.entrants import Entrant
from patternhall.tools.arena.pairs import play_pair
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.strength import MAX_ELO, Pair, Tally, elo, expected_score, wilson


def arena(capsys, *words):
    assert main(["arena", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def tally_of(scores):
    tally = Tally()
    for pair in scores:
        tally.add(Pair(pair, (0, 0)))
    return tally


def random_pair(rng, score, shared=0.0):
    """With the chance `shared`, the deal decides both games the same way."""
    first = float(rng.random() < score)
    return first, first if rng.random() < shared else float(rng.random() < score)


def test_a_pair_is_one_deal_from_both_seats():
    players = tuple(Entrant(level, "level", level) for level in ("hard", "easy"))
    plan = Plan("hidden-patterns", players, deals=2)
    games = [json.loads(game) for pair in (0, 1) for game in play_pair(plan, pair, True).records]
    levels = [[seat["level"] for seat in game["seats"]] for game in games[:2]]
    assert levels == [["hard", "easy"], ["easy", "hard"]]
    assert games[0]["deal"] == games[1]["deal"] != games[2]["deal"]


def test_the_seed_decides_the_result_and_the_number_of_jobs_does_not(capsys):
    words = ["normal", "normal", "--game", "hidden-patterns", "--games", "11"]
    one = arena(capsys, *words, "--jobs", "1")
    assert one == arena(capsys, *words, "--jobs", "2")
    assert one["margin"] != arena(capsys, *words, "--jobs", "1", "--seed", "1")["margin"]
    assert one["games"] == one["wins"] + one["draws"] + one["losses"] == 12
    assert one["elo_low"] < one["elo"] < one["elo_high"]


@pytest.mark.parametrize(("players", "verdict"), [("hard easy", "H1"), ("easy hard", "H0")])
def test_the_sequential_test_stops_early(capsys, players, verdict):
    report = arena(capsys, *players.split(), "--games", "5000", "--sprt", "0", "100", "--jobs", "2")
    assert (report["sprt"], report["games"] < 50) == (verdict, True)


def test_the_summary_reads_as_text(capsys):
    assert main(["arena", "perfect", "easy", "--games", "2"]) == 0
    assert "2 won, 0 drawn, 0 lost" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [("hard hrad", "7, 8, easy, normal, hard"), ("hard easy --sprt 50 0", "ELO0 below ELO1")],
)
def test_a_mistake_gets_one_line(capsys, words, cause):
    assert main(["arena", *words.split()]) == 1
    assert cause in capsys.readouterr().err


def test_elo_and_wilson_give_the_textbook_values():
    assert (elo(0.5), round(elo(0.75)), round(elo(1)), round(elo(0))) == (0, 191, MAX_ELO, -MAX_ELO)
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.parametrize(("score", "shared"), [(0.5, 0), (0.5, 1), (0.7, 0.5), (0.95, 0)])
def test_the_interval_covers_the_truth_19_times_in_20(score, shared):
    rng = Random(0)
    tallies = [tally_of(random_pair(rng, score, shared) for _ in range(100)) for _ in range(400)]
    covered = sum(low <= score <= high for low, high in map(Tally.interval, tallies))
    assert 0.92 <= covered / 400 <= 0.995


def test_the_interval_is_narrower_when_swapping_seats_cancels_the_deal():
    cancelled = tally_of([(1.0, 0.0)] * 50).interval()
    doubled = tally_of([(1.0, 1.0), (0.0, 0.0)] * 25).interval()
    assert doubled.low < 0.4 < 0.45 < cancelled.low < 0.5


@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (100, "H0")])
def test_the_sequential_test_is_wrong_about_once_in_20(truth, wrong):
    rng, verdicts = Random(0), []
    for _ in range(300):
        tally = tally_of([random_pair(rng, expected_score(truth))])
        while not tally.verdict(0, 100):
            tally.add(Pair(random_pair(rng, expected_score(truth)), (0, 0)))
        verdicts.append(tally.verdict(0, 100))
    assert verdicts.count(wrong) / 300 < 0.08
