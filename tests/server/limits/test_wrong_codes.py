"""Guessing at codes is limited, however the guesses come."""

from collections import Counter
from random import Random

import pytest

from patternhall.server.base.ids import new_code
from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    guess,
    outcomes,
)
from tests.server.play import KING

pytestmark = pytest.mark.long


@pytest.mark.parametrize("request_type", ["watch", "resign", "replay", "review"])
def test_wrong_codes_in_one_write(make_stage, request_type):
    stage, rng = make_stage(store_delay=0.001), Random(1)
    private = stage.player(OTHER).create()
    guessers = [stage.player(GREEDY) for _ in range(3)]
    asked = [guess(guesser, rng, 150, request_type) for guesser in guessers]
    lucky = guessers[0].send(request_type, room=private)
    answers = sum(map(outcomes, guessers, asked), Counter())
    assert answers["no_room"] == 120
    assert guessers[0].reply(lucky)["limit"] == "wrong_codes_per_minute"


def test_wrong_links_at_once(stage):
    guessers = [stage.connect(GREEDY) for _ in range(200)]
    asked = [[guesser.send("hello", link="ABCDEFGH")] for guesser in guessers]
    assert sum(map(outcomes, guessers, asked), Counter())["bad_token"] == 120


def test_requests_behind_an_unchecked_code_keep_their_order(stage):
    owner = stage.player()
    room = owner.create(KING, "duel")
    guest = stage.player()
    guess(guest, Random(1), 30)
    asked = [guest.send(request, room=room) for request in ("join", "resign", "leave")]
    assert outcomes(guest, asked) == {"ok": 3}
    assert guest.session.following == {}


@pytest.mark.parametrize("request_type", ["tournament", "enter"])
def test_wrong_tournament_codes_in_one_write(make_stage, request_type):
    stage, rng = make_stage(store_delay=0), Random(1)
    guessers = [stage.player(GREEDY) for _ in range(5)]
    asked = [[g.send(request_type, tournament=new_code(rng)) for _ in range(40)] for g in guessers]
    assert sum(map(outcomes, guessers, asked), Counter())["no_room"] == 120
