"""Faults planted in challenges and in offers of a match."""

from patternhall.server.lobby.challenges import Challenges
from patternhall.server.lobby.matchmaker import Matchmaker
from tests.simulation.planted import caught_by, wrap


@caught_by("challenge", only=["challenges"])
def test_a_challenge_that_its_player_never_hears_of(patch):
    patch.setattr(Challenges, "follow", lambda *_: None)


@caught_by("offer", only=["being asked"])
def test_a_match_that_seats_one_who_wanted_to_be_asked(patch):
    def add(original, matchmaker, viewer, search):
        original(matchmaker, viewer, search._replace(ask=False))

    wrap(patch, Matchmaker, "add", add)
