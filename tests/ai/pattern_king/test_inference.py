"""`hard`'s guess at the opponent's secret goals."""

from random import Random

import numpy as np
import pytest

from patternhall.ai.pattern_king import choose, inference_training
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.inference import infer
from patternhall.ai.pattern_king.information_set import read_view
from patternhall.ai.pattern_king.network import trained
from patternhall.engine.pattern_king import DECKS
from tests.ai.pattern_king.views import play, turn_of
from tests.engine.pattern_king.games import duel


def turns(seed, level="normal"):
    """A game in which every goal is drawn face down, before each action after the draft."""
    game = duel(DECKS.shuffled(Random(seed))).draft()
    while game.view()["phase"] == "place":
        yield game
        play(game, choose(turn_of(game, level), seed + len(game.moves), None).action)


def suspects(info):
    return [stake for stake in info.stakes if stake.secret and not stake.mine]


def test_the_guess_is_nearer_the_truth_than_even_shares():
    errors = {infer: 0, read_view: 0}
    for game in (game for seed in range(10) for game in turns(seed)):
        seat = game.turn
        held = {goal["id"] for goal in game.view(1 - seat)["goals"][1 - seat]}
        for guess in errors:
            for stake in suspects(guess(game.view(seat), seat)):
                errors[guess] += (stake.share - (stake.card["id"] in held)) ** 2
    assert errors[infer] < 0.95 * errors[read_view]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_played_the_worlds_agree_with_the_shares(seed):
    for game in turns(seed, "easy"):
        info = infer(game.view(game.turn), game.turn)
        assert all(0 < stake.share <= 1 for stake in info.stakes)
        one, many = Evaluator(info), Evaluator(info, Random(seed))
        if info.board.count(0) > 1:
            average = many.expected(many.values(many.now.alone())[0])
            assert average == pytest.approx(one.values(one.now.alone())[0, 0], abs=0.02)


def test_before_the_first_placement_there_is_nothing_to_go_by():
    view = next(turns(1)).view(0)
    assert infer(view, 0) == read_view(view, 0)


def test_training_makes_a_network_like_the_one_that_ships():
    network, shipped = inference_training.train(games=2, seed=1), trained("secrets")
    assert [layer.shape for layer in network.layers] == [layer.shape for layer in shipped.layers]
    assert all(np.isfinite(layer).all() for layer in network.layers)
