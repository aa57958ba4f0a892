import runpy
from pathlib import Path

import pytest
from pettingzoo.test import api_test, seed_test

from patternhall.offline import Game, player

pytestmark = pytest.mark.long

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = 6


def test_the_search_bot_beats_normal():
    choose, margins = runpy.run_path(EXAMPLES / "search_bot.py")["choose"], []
    for number in range(GAMES):
        game, me = Game.new("pattern-king", "duel", seed=number // 2), number % 2
        bots = {me: choose, 1 - me: player("normal", number)}
        while game.result is None:
            seat = game.to_act[0]
            game = game.apply(seat, bots[seat](game.update(seat)))
        margins.append(game.result.scores[me] - game.result.scores[1 - me])
    assert sum(margin > 0 for margin in margins) > GAMES / 2, margins


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice on style, which masks go against.
def test_the_pettingzoo_environment_passes_that_librarys_own_tests():
    environment = runpy.run_path(EXAMPLES / "pettingzoo_env.py")["DuelEnv"]
    api_test(environment(), num_cycles=200)
    seed_test(environment, num_cycles=200)
