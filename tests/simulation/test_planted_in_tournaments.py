"""Faults planted in tournaments."""

from patternhall.server.store import tournaments
from patternhall.server.tournaments.state import Tournament
from tests.simulation.planted import CLUSTER, caught_by, wrap


@caught_by("tournament", on=CLUSTER, only=["tournament"])
def test_two_nodes_that_both_open_a_round(patch):
    def replace_any_version(original, sql, code, version, contents):
        return original(sql, code, tournaments.version(sql, code), contents)

    wrap(patch, tournaments, "replace", replace_any_version)


@caught_by("tournament", only=["tournament"])
def test_a_result_that_is_read_by_the_wrong_seats(patch):
    def seats(original, tournament, pairing, number):
        counting = number < len(pairing.games)
        return original(tournament, pairing, 0 if counting else number)

    wrap(patch, Tournament, "seats", seats)
