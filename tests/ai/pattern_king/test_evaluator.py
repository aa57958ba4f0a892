from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patternhall.ai.pattern_king import fitting, training
from patternhall.ai.pattern_king.evaluator import Evaluator
from patternhall.ai.pattern_king.features import FEATURES, Describer
from patternhall.ai.pattern_king.information_set import InformationSet, Stake, read_view
from patternhall.ai.pattern_king.network import Network, sigmoid, trained
from patternhall.ai.pattern_king.positions import Position
from patternhall.engine.pattern_king import DECKS, completing_cells, find_goal, layouts
from patternhall.engine.pattern_king.duel import DUEL
from tests.ai.pattern_king.views import played_until
from tests.engine.pattern_king.games import duel, stacked

tiles = st.one_of(st.sampled_from(DECKS.tiles), st.sampled_from(DECKS.tiles[-8:]), st.just(0))
hands = st.lists(st.sampled_from(DECKS.goals), min_size=1, max_size=5)


@given(st.lists(tiles, min_size=19, max_size=19), hands, st.sampled_from(DECKS.tiles))
def test_the_bitboards_agree_with_the_engine(board, cards, tile):
    stakes = [Stake(card, mine=True) for card in cards]
    describer = Describer(InformationSet(board, [tile] * 6, Counter(DECKS.tiles), stakes))
    batch = Position(np.array(board, np.uint32), np.full(6, tile, np.uint32), True).alone()
    described = describer.describe(batch)
    coverage = describer.shapes.coverage(describer.shapes.cases(batch))
    for goal, stake in enumerate(describer.stakes):
        hexes = stake.card["hexes"]
        lacking = Counter(
            sum(not board[cell] for cell in layout)
            for layout in layouts(hexes)
            if all(not board[c] or board[c] & h[2] for c, h in zip(layout, hexes, strict=True))
        )
        counted = np.bitwise_count(coverage.lacking[..., goal]).sum(axis=1)
        assert counted.tolist() == [lacking[gaps] for gaps in range(4)]
        assert described.complete[goal, 0] == bool(find_goal(board, hexes))
        if not described.complete[goal, 0]:
            fills = describer.shapes.symbols[:, goal] & tile != 0
            cells = np.bitwise_or.reduce(coverage.last_cells[fills, goal])
            assert np.bitwise_count(cells) == len(completing_cells(board, hexes, tile))


@pytest.mark.parametrize("empty", [2, 3, 11])
def test_a_position_is_worth_the_same_in_a_batch_as_alone(empty):
    game = played_until(DUEL, 1, empty)
    evaluator = Evaluator(read_view(game.view(game.turn), game.turn))
    now, gone = evaluator.now, np.array([0, 1, 2, 33, 12])[:, None, None]
    batch = now.after(evaluator.fresh[None, :, None], now.empty_cells()[None, None], gone)
    together = evaluator.values(batch).reshape(2, -1)
    for index in range(0, together.shape[1], 13):
        alone = evaluator.values(batch.pick(index).alone())
        assert together[:, index] == pytest.approx(alone.ravel(), abs=1e-3)


@pytest.mark.parametrize("center", ["deck", "wild"])
def test_the_unseen_tiles_are_exactly_what_is_left_of_the_deck(center):
    game = duel(center=center).draft()
    game.act("burn", slot=2)
    game.act("place", slot=0, cell=0)
    game.act("draw_tile")
    view = game.view(1)
    assert read_view(view, 1).unseen == Counter(game.deal["tiles"][-view["tiles_left"] :])


def test_a_goal_on_the_board_is_no_suspect_and_the_rest_share_the_secrets():
    game = duel(stacked(range(4, 22), ["blue triangles", "green dots"])).draft()
    game.act("place", slot=0, cell=10)  # this is goal 0, which nobody holds
    info = read_view(game.view(1), 1)
    suspects = {card["id"] for card in info.suspects}
    assert suspects == {1, 2, 3, *range(10, 22, 2), *range(22, 30)}
    assert sum(stake.share for stake in info.stakes if not stake.mine) == pytest.approx(6)


def test_the_worlds_average_to_the_one_average_world():
    game = duel().draft()
    info = read_view(game.view(0), 0)
    one, many = Evaluator(info), Evaluator(info, Random(1))
    margins = many.values(many.now.alone())[0, :, 0]
    assert len(set(margins)) == len(info.suspects) // info.secrets == 3
    assert many.expected(margins) == pytest.approx(one.values(one.now.alone())[0, 0, 0], abs=1e-3)


def test_the_trained_chances_foretell_which_goals_get_completed():
    errors, outcomes = [], []
    for seed in range(12):
        game = played_until(DUEL, seed, empty=8)
        evaluator = Evaluator(read_view(game.view(game.turn), game.turn))
        chances = trained().chances(evaluator.describer.describe(evaluator.now.alone()).features)
        board = played_until(DUEL, seed, empty=0).view()["board"]
        for stake, chance in zip(evaluator.describer.stakes, chances[:, 0], strict=True):
            outcomes.append(bool(find_goal(board, stake.card["hexes"])))
            errors.append((chance - outcomes[-1]) ** 2)
    assert np.mean(errors) < 0.8 * np.var(outcomes)


def test_the_gradients_are_the_slopes_of_the_loss():
    numbers = np.random.default_rng(1)
    network = Network([numbers.normal(size=(4, 4)), numbers.normal(size=(1, 5))])
    features, targets = numbers.normal(size=(3, 9)), numbers.random(9)

    def loss():
        chances = sigmoid(network.activations(features)[-1])
        return -np.mean(targets * np.log(chances) + (1 - targets) * np.log(1 - chances))

    slopes, before = fitting._gradients(network, features, targets), loss()
    for layer, slope in zip(network.layers, slopes, strict=True):
        for index in np.ndindex(layer.shape):
            layer[index] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(slope[index], abs=1e-3)
            layer[index] -= 1e-6


def test_training_makes_a_network_like_the_one_that_ships():
    network = training.train(generations=1, games=2, seed=1)
    shipped = trained()
    assert [layer.shape for layer in network.layers] == [layer.shape for layer in shipped.layers]
    assert 0 < network.chances(np.zeros((FEATURES, 1), np.float32))[0] < 1
