"""Faults planted in challenges, in offers of a match, and at the gate."""

from patternhall.server.agenda import changes
from patternhall.server.agenda.followers import Followers
from patternhall.server.lobby.matchmaker import Matchmaker
from patternhall.server.rooms import gate
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.tournaments.seating import Seating
from tests.simulation.games import pattern_king
from tests.simulation.planted import BOTH, caught_by, wrap


@caught_by("challenge", only=["challenges"])
def test_a_challenge_that_its_player_never_hears_of(patch):
    patch.setattr(changes, "_challenged", lambda *_: [])
    patch.setattr(Followers, "greet", lambda *_: None)


@caught_by("agenda", only=["agendas"])
def test_an_agenda_that_misses_moves(patch):
    patch.setattr(changes.Changes, "_tell_moves", lambda *_: None)


@caught_by("offer", only=["being asked"])
def test_a_match_that_seats_one_who_wanted_to_be_asked(patch):
    def add(original, matchmaker, viewer, search):
        original(matchmaker, viewer, search._replace(ask=False))

    wrap(patch, Matchmaker, "add", add)


def gate_that_overlooks(patch, overlooked):
    def decide(original, causes, states):
        return original(causes, [each for each in states if each[1] != overlooked])

    wrap(patch, gate, "decide", decide)


@caught_by("one clock", BOTH, only=["crowd"])
def test_a_gate_that_lets_a_busy_person_through(patch):
    gate_that_overlooks(patch, "busy")


@caught_by("called", BOTH, only=["crowd"])
def test_a_gate_that_starts_without_a_player(patch):
    gate_that_overlooks(patch, "away")


@caught_by("called", only=["tournament"])
def test_a_tournament_that_calls_nobody_to_their_game(patch):
    patch.setattr(Seating, "_sessions", lambda *_: [])


@caught_by("absence", only=["absence"])
def test_a_long_turn_that_is_abandoned_in_a_minute(patch):
    def abandoned_at(game_clock, match, away, now):
        return {seat: since + 60 for seat, since in away.items()}

    def options(rng, mode):
        return {"turn_seconds": 600} if mode == "duel" else {}

    patch.setattr(GameClock, "_abandoned_at", abandoned_at)
    patch.setattr(pattern_king, "options", options)
