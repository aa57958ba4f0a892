"""Faults planted in challenges and in offers of a match."""

from patternhall.server.agenda import changes
from patternhall.server.agenda.followers import Followers
from patternhall.server.lobby.matchmaker import Matchmaker
from tests.simulation.planted import caught_by, wrap


@caught_by("challenge", only=["challenges"])
def test_a_challenge_that_its_player_never_hears_of(patch):
    patch.setattr(changes, "_challenge_pushes", lambda *_: [])
    patch.setattr(Followers, "greet", lambda *_: None)


@caught_by("offer", only=["being asked"])
def test_a_match_that_seats_one_who_wanted_to_be_asked(patch):
    def add(original, matchmaker, viewer, search):
        original(matchmaker, viewer, search._replace(ask=False))

    wrap(patch, Matchmaker, "add", add)
