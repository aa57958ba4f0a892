"""Properties of the pairing and the standings."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import changes, entries, progress, round_robin, swiss
from patternhall.server.tournaments.outages import Attendance
from patternhall.server.tournaments.results import Outcome
from patternhall.server.tournaments.standings import standings
from patternhall.server.tournaments.state import Entrant, Game, Pairing, Plan, Tournament

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10**9).map(Random)


def begun(size, format="swiss", rounds=None, games=1):
    organiser = Occupant("organiser", "human")
    plan = Plan(organiser, "g", "m", {}, format, rounds, games, "both", False, None, 0, 1000)
    tournament = Tournament(plan, 0)
    for number in range(size):
        entries.enter(tournament, Entrant(Occupant(str(number), "human"), 2000 - number))
    changes.start(tournament, 1)
    return tournament


def play_out(tournament, rng, meanwhile=lambda: None):
    outcomes = {}
    while True:
        progress.advance(tournament, outcomes, Attendance(), "seed", 1)
        if tournament.status == "over":
            return tournament
        for pairing in progress.ready(tournament, 1):
            pairing.games.append(Game(room := str(len(outcomes)), 1))
            winners = rng.choice([[0], [1], [0], [1], []])
            outcomes[room] = Outcome({"winners": winners, "scores": [0, 0], "reason": "finished"})
        meanwhile()


def assert_nobody_meets_twice(tournament):
    pairs = [frozenset(each.players) for each in tournament.pairings() if len(each.players) == 2]
    assert len(pairs) == len(set(pairs))
    for pairings in tournament.rounds:
        players = [player for pairing in pairings for player in pairing.players]
        assert len(players) == len(set(players))
        assert sum(len(pairing.players) == 1 for pairing in pairings) <= 1


@seeded
@example(10, 9, Random(6))
@given(st.integers(2, 24), st.integers(1, 11), seeds)
def test_a_swiss_has_all_its_rounds_no_repeat_and_no_second_bye(size, rounds, rng):
    tournament = play_out(begun(size, rounds=rounds), rng)
    assert len(tournament.rounds) == min(rounds, round_robin.rounds_for(size))
    assert_nobody_meets_twice(tournament)
    assert all(sum(len(p.players) for p in pairings) == size for pairings in tournament.rounds)
    byes = Counter(each.players[0] for each in tournament.pairings() if len(each.players) == 1)
    assert set(byes.values()) <= {1}


@seeded
@given(st.integers(2, 16), st.integers(1, 7), st.sampled_from([1, 2, 5]), seeds)
def test_comings_and_goings_bring_no_repeat_and_lose_no_point(size, rounds, games, rng):
    tournament = begun(size, rounds=rounds, games=games)

    def come_or_go():
        player = str(rng.randrange(size + 5))
        if rng.random() < 0.5:
            entries.leave(tournament, player, "withdrawn")
        elif len(tournament.rounds) < rounds:
            entries.enter(tournament, Entrant(Occupant(player, "human"), 1000))

    assert_nobody_meets_twice(play_out(tournament, rng, come_or_go))
    scored = [each for each in tournament.pairings() if each.absent != each.players]
    rows = standings(tournament)
    assert sum(row.points for row in rows) == len(scored)
    for row in rows:
        assert row.rank == 1 + sum(other.merit > row.merit for other in rows)
    assert [row.rank for row in rows] == sorted(row.rank for row in rows)


def every_pairing(players):
    if not players:
        yield []
    for rival in players[1:]:
        for rest in every_pairing([each for each in players[1:] if each is not rival]):
            yield [(players[0], rival), *rest]


@seeded
@given(st.sampled_from([2, 4, 6, 8]), seeds)
def test_no_other_pairing_is_closer_in_points(size, rng):
    ids = [str(number) for number in range(size)]
    met = [set(pair) for pair in combinations(ids, 2) if rng.random() < 0.3]
    field = {
        id: swiss.Contender(
            id, rng.randrange(8) / 2, frozenset().union(*(p for p in met if id in p)), 0
        )
        for id in ids
    }

    def spread(pairs):
        return sum((field[a].points - field[b].points) ** 2 for a, b in pairs)

    possible = [pairs for pairs in every_pairing(ids) if not any(set(p) in met for p in pairs)]
    found = swiss.pair(list(field.values()), 1)
    assert (found and spread(found)) == min(map(spread, possible), default=None)


def test_the_top_half_meets_the_bottom_half_and_the_last_has_the_bye():
    field = [swiss.Contender(id, 0, frozenset(), 0) for id in "abcdefg"]
    assert swiss.pair(field, 3) == [["a", "d"], ["b", "e"], ["c", "f"], ["g"]]


def test_the_bye_spares_one_who_has_had_it_and_one_who_has_just_entered():
    old = frozenset("x")
    field = [("a", 2, old, 0), ("b", 1.5, old, 0), ("c", 1, old, 0), ("d", 1, old, 1)]
    field.append(("new", 0, frozenset(), 0))
    assert swiss.pair([swiss.Contender(*each) for each in field], 1)[-1] == ["c"]


@pytest.mark.parametrize("size", [2, 3, 4, 7, 31, 32])
def test_a_round_robin_has_each_pair_once(size):
    tournament = play_out(begun(size, "round-robin"), Random(size))
    assert_nobody_meets_twice(tournament)
    assert sum(row.points for row in standings(tournament)) == size * (size - 1) / 2


def test_the_tie_breaks_of_a_tournament_that_began_under_the_first_rules():
    tournament = begun(5)
    tournament.rules = 1
    tournament.rounds = [
        [Pairing(list(players), points=points) for players, points in each.items()]
        for each in (
            {"02": [1, 0], "13": [0.5, 0.5], "4": [1]},
            {"04": [0, 1], "12": [1, 0], "3": [1]},
        )
    ]
    assert [row[:3] + row[4:6] for row in standings(tournament)] == [
        (1, "4", 2, 2 + 1, 2 + 1),
        (2, "3", 1.5, 1.5 + 1.5, 0.75 + 1.5),
        (3, "1", 1.5, 1.5 + 0, 0.75 + 0),
        (4, "0", 1, 0 + 2, 0),
        (5, "2", 0, 1 + 1.5, 0),
    ]
