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


def written_out(size, format, *rounds):
    """Pairings are written `0>1`, `0=1`, `0+1` (1 did not come), `0` and `0-` (missed)."""
    tournament = begun(size, format, rounds=len(rounds) + 1 if format == "swiss" else None)

    def pairing(word):
        players, sign = list(word[::2]), word[1:2]
        points = {">": [1, 0], "=": [0.5, 0.5], "+": [1, 0], "": [1], "-": [0]}[sign]
        absent = players[-1:] if sign in ("+", "-") else []
        games = [Game(word, 1, points, no_shows=absent)] if len(players) == 2 else []
        return Pairing(players, games, absent, points)

    tournament.rounds = [[pairing(word) for word in each.split()] for each in rounds]
    return tournament


def test_unplayed_rounds_count_in_the_tie_breaks_as_fide_says():
    tournament = written_out(5, "swiss", "0>1 2+3 4", "0=2 1>4 3-", "0>3 1>2 4-")
    # To its opponents 4 is worth 1½, for the last round. 3 came back, and is worth 0.
    assert {row.player: row[2:6] for row in standings(tournament)} == {
        "0": (2.5, 3, 2 + 1.5 + 0, 2 + 0.75 + 0),
        "1": (2, 3, 2.5 + 1.5 + 1.5, 1.5 + 1.5),
        "2": (1.5, 2, 1.5 + 2.5 + 2, 1.5 + 1.25),
        "4": (1, 1, 1 + 2 + 1, 1),
        "3": (0, 1, 0 + 0 + 2.5, 0),
    }


def test_neither_a_no_show_nor_the_winner_by_forfeit_gets_the_bye():
    tournament = written_out(5, "swiss", "0>1 2+3 4")
    tournament.entrants["3"].no_shows = 1
    progress.advance(tournament, {}, Attendance(), "seed", 1)
    assert tournament.current[-1].players == ["1"]


@pytest.mark.parametrize(("second", "points"), [("0+3", [2, 1, 0, 0]), ("0>3", [3, 1, 1, 1])])
def test_one_who_leaves_a_round_robin_before_half_way_counts_for_nobody(second, points):
    tournament = written_out(4, "round-robin", "3>1 0>2", f"{second} 1>2", "2+3 0>1")
    entries.leave(tournament, "3", "withdrawn")
    rows = sorted(standings(tournament), key=lambda row: row.player)
    assert [row.points for row in rows] == points
    assert rows[3].unplaced == (second == "0+3")


@pytest.mark.parametrize("size", [3, 4])
def test_a_swiss_avoids_a_blocked_pair_where_it_can(size):
    for blocked in map(frozenset, combinations(map(str, range(size)), 2)):
        tournament = begun(size)
        progress.advance(tournament, {}, Attendance(blocks=[blocked]), "seed", 1)
        assert blocked not in [frozenset(each.players) for each in tournament.current]


@seeded
@given(st.integers(2, 24), st.sampled_from(["swiss", "round-robin"]), seeds)
def test_who_begins_is_evened_out(size, format, rng):
    tournament = play_out(begun(size, format), rng)
    starts = Counter()
    for pairing in tournament.pairings():
        if pairing.games:
            starts[pairing.players[pairing.first]] += 1
            starts[pairing.players[1 - pairing.first]] -= 1
    assert max(map(abs, starts.values())) <= (2 if format == "swiss" else 1)
