import copy
import json
import pickle
from collections import Counter
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

from patternhall.client import Burn, DrawGoal, DrawTile, PickGoal, Place
from patternhall.offline import Game, player
from patternhall.offline.game import BATCH
from tests.offline.games import DUEL, every_mode, last, new, positions, some


def after(game, *actions):
    for action in actions:
        game = game.apply(game.to_act[0], action)
    return game


def played_until(seed, empty):
    """A duel in which most goals are secret, and many are nearly complete."""
    game, bot = after(Game.new(*DUEL, seed), PickGoal(0), *[DrawGoal()] * 11), player("3", seed)
    while game.update(None).view.board.count(0) > empty:
        game = after(game, bot(game.update(game.to_act[0])))
    return game


def looped(game, count, seat):
    """The scores of random play through `legal_actions` and `apply`."""
    rng, scores, seen = Random(0), [], game.update(seat)
    for number in range(count):
        end = game if seat is None else Game.from_update(seen, number)
        while end.to_act:
            end = after(end, rng.choice(end.legal_actions(end.to_act[0])))
        scores.append(tuple(end.result.scores))
    return scores


def misfit(observed, reference):
    """Pearson's chi-squared against a far larger sample, in standard deviations above its mean."""
    counts, scale = Counter(observed), len(observed) / len(reference)
    expected = {score: n * scale for score, n in Counter(reference).items() if n * scale >= 8}
    cells = [(counts[score], n) for score, n in expected.items()]
    rare, rare_expected = len(observed) - np.sum(cells, axis=0)
    cells.append((rare, rare_expected))
    return (sum((n - e) ** 2 / max(e, 1) for n, e in cells) - len(cells)) / (2 * len(cells)) ** 0.5


POSITIONS = {
    "the start": lambda: Game.new(*DUEL, 1, {"center": "wild"}),
    "the last picks": lambda: after(Game.new(*DUEL, 2), *[DrawGoal(), PickGoal(1)] * 4, DrawGoal()),
    "the middle": lambda: played_until(3, empty=7),
    "after a burn": lambda: after(played_until(1, empty=3), Burn(0)),
    "after a draw": lambda: after(played_until(3, empty=3), DrawTile()),
    "the last cell": lambda: played_until(8, empty=1),
}


@pytest.mark.parametrize("seat", [None, 0, 1])
@pytest.mark.parametrize("position", POSITIONS)
def test_playouts_score_as_random_legal_actions_do(position, seat):
    game = POSITIONS[position]()
    count = 400 if game.update(None).view.phase == "draft" else 800
    slow, fast = np.array(looped(game, count, seat)), game.playouts(20_000, 1, seat)
    for weights in ([1, 0], [0, 1], [1, -1]):
        assert misfit((slow @ weights).tolist(), (fast @ weights).tolist()) < 4
        error = (fast @ weights).std() / count**0.5
        assert abs((slow @ weights).mean() - (fast @ weights).mean()) <= 4 * error


@cache
def exact_odds(game):
    """The chance of each final score, over every line of play."""
    if game.result:
        return {tuple(game.result.scores): 1}
    odds, actions = Counter(), game.legal_actions(game.to_act[0])
    for action in actions:
        for scores, chance in exact_odds(after(game, action)).items():
            odds[scores] += chance / len(actions)
    return odds


@pytest.mark.parametrize("actions", [[], [Burn(0)], [DrawTile()]])
def test_near_the_end_playouts_have_the_exact_odds(actions):
    game, count = after(played_until(1, empty=2), *actions), 200_000
    seen, odds = Counter(map(tuple, game.playouts(count, 1).tolist())), exact_odds(game)
    assert set(seen) == set(odds) and len(odds) > 1
    for scores, chance in odds.items():
        assert abs(seen[scores] - count * chance) < 4 * (count * chance) ** 0.5


@pytest.mark.parametrize("position", POSITIONS)
def test_a_seats_playouts_owe_nothing_to_what_it_cannot_see(position):
    game = POSITIONS[position]()
    for seat in (0, 1):
        guess = Game.from_update(game.update(seat), seed=1)
        assert (guess.playouts(200, 1, seat) == game.playouts(200, 1, seat)).all()


@every_mode
def test_playouts_have_a_row_each_and_follow_from_the_seed(key):
    game = new(key, 1)
    seats, end = len(game.update(None).seats), last(positions(game, 1))
    for seat in (None, np.int64(0)):
        scores = game.playouts(np.int64(2), 1, seat)
        assert scores.shape == (2, seats)
        np.testing.assert_equal(scores, game.playouts(2, 1, seat))
    assert game.playouts(0).shape == (0, seats)
    np.testing.assert_equal(end.playouts(2), np.array([end.result.scores] * 2, float))


def test_every_batch_and_every_seed_has_games_of_its_own():
    game = Game.new(*DUEL, 1)
    scores = game.playouts(2 * BATCH + 1, seed=1)
    assert (scores[:BATCH] != scores[BATCH:-1]).any()
    assert (scores[:BATCH] != game.playouts(BATCH, seed=2)).any()


def test_the_draft_has_the_exact_odds_with_the_cards_that_were_dealt():
    """Any board completes these goals, and a score tells which of them a seat holds."""
    record = Game.new(*DUEL, 1).resign(0).record()
    for card in record["deal"]["goals"]:
        card.update(
            id=1000 - card["id"], points=2 ** card["id"], hexes=[[0, 0, 4095], [1, 0, 4095]]
        )
    game, lines = after(Game.from_record(record), *[DrawGoal()] * 9), Counter()
    for picks in product(game.legal_actions(game.to_act[0]), repeat=3):
        lines[tuple(after(game, *picks, Place(4, 0)).update(None).view.scores)] += 1
    seen = Counter(map(tuple, game.playouts(100 * lines.total(), 1).tolist()))
    assert set(seen) == set(lines)
    assert all(abs(seen[scores] - 100 * n) < 45 * n**0.5 for scores, n in lines.items())


def test_a_position_is_equal_by_any_way_there():
    # Two wrong answers in either order leave no trace but the scores.
    show = Game.new("hidden-patterns", "show", 1)
    squares = [{"type": "answer", "square": square} for square in ("H1", "H2")]
    assert len({after(show, *squares), after(show, *reversed(squares)), show}) == 2


@every_mode
def test_positions_are_equal_and_hash_alike_only_if_they_are_the_same(key):
    games, again = (list(positions(new(key, 1), 1))[:40] for _ in range(2))
    assert games == again == pickle.loads(pickle.dumps(again)) == copy.deepcopy(again)
    assert len({*games, *again}) == len(games)
    assert games[0] != new(key, 7) and games[0] != "a game"
    record = json.dumps(last(positions(games[0], 1)).record(), sort_keys=True)
    assert Game.from_record(json.loads(record)) == games[0]


@every_mode
def test_a_key_is_the_same_just_when_the_seat_sees_the_same(key):
    seen = {}
    for number, game in enumerate(some(key, seeds=3, every=9)):
        for seat in (None, *range(len(game.update(None).seats))):
            update = game.update(seat)
            assert Game.from_update(update, number).key(seat) == game.key(seat)
            known = seat, update.view, update.result
            assert seen.setdefault(game.key(seat), known) == known


def test_a_secret_changes_only_its_owners_key():
    game = after(Game.new(*DUEL, 1), DrawGoal())
    (blind,) = game.to_act
    guess = Game.from_update(game.update(blind), seed=1)
    assert guess != game
    assert guess.key(blind) == game.key(blind)
    assert guess.key(1 - blind) != game.key(1 - blind)


def test_a_copy_of_a_player_goes_on_as_the_original_does():
    game, bot = Game.new(*DUEL, 1), player(1, seed=1)
    update = game.update(game.to_act[0])
    bot(update)
    bots = copy.deepcopy(bot), pickle.loads(pickle.dumps(bot)), bot
    first, second, third = ([each(update) for _ in range(20)] for each in bots)
    assert first == second == third
    assert len(set(first)) > 1
