from random import Random

import msgspec
import pytest

from patternhall.ai.pattern_king import judge, par, solve
from patternhall.engine.pattern_king import DECKS, read_symbol
from patternhall.engine.pattern_king.duel import DUEL
from patternhall.engine.pattern_king.high_score import HIGH_SCORE
from patternhall.protocol.jobs import Judge, Solve
from tests.ai.pattern_king.views import TILE_ACTIONS, arranged, play, played_until
from tests.engine.pattern_king.games import solo, stacked


def verdict(view, budget_ms=None, seat=0, **played):
    task = Judge("pattern-king", seat, view, TILE_ACTIONS, {"type": "place", **played})
    return judge(task, 1, budget_ms)


def test_a_missed_goal_on_the_last_cell_costs_its_points():
    view = arranged({4: "blue triangles"}, [0], ["red dots", "green dots"], mine=[0])
    missed = verdict(view, slot=0, cell=0)
    assert (missed.best, missed.points_lost) == ({"type": "place", "slot": 1, "cell": 0}, 3)


def test_a_placement_as_good_as_any_is_the_best():
    view = arranged({4: "blue triangles"}, [0], ["green dots", "any dots"], mine=[0])
    found = verdict(view, slot=1, cell=0)
    assert (found.best, found.points_lost) == ({"type": "place", "slot": 1, "cell": 0}, 0)


def test_a_drawn_tile_is_judged_by_its_cell_alone():
    drawn = read_symbol("red stripes")
    view = arranged({14: "yellow dots"}, [0, 18], ["green dots"], theirs=[2], drawn=drawn)
    gift = verdict(view, slot=None, cell=18)
    assert gift.best == {"type": "place", "cell": 0}
    assert 0 < gift.points_lost < 3  # the opponent might have found the tile anyway


@pytest.mark.parametrize("budget_ms", [0, None])
def test_the_best_placement_of_one_verdict_loses_next_to_nothing_in_another(budget_ms):
    game = played_until(DUEL, 3, empty=11)
    view = game.view(game.turn)
    first = verdict(view, budget_ms, game.turn, slot=0, cell=view["board"].index(0))
    assert first.points_lost > 0
    assert verdict(view, budget_ms, game.turn, **first.best).points_lost <= 0.1


def test_a_placement_that_was_not_open_is_refused():
    with pytest.raises(ValueError, match="not open"):
        verdict(arranged({}, [0], []), slot=0, cell=5)


def replayed_par(deal, budget_ms):
    """The solution, and the game after a restart and its line."""
    game = solo(deal).draft().fill()
    puzzle = msgspec.msgpack.decode(msgspec.msgpack.encode(HIGH_SCORE.puzzle(game.match.state)))
    solution = solve(Solve("pattern-king", puzzle), 1, budget_ms)
    game.act("restart")
    for action in msgspec.msgpack.decode(msgspec.msgpack.encode(solution.line)):
        play(game, action)
    assert (game.view()["phase"], game.view()["scores"]) == ("full", (solution.score,))
    return solution, sum(goal["points"] for goal in game.view()["goals"][0])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("budget_ms", [0, None])
def test_pars_line_replays_to_its_score(seed, budget_ms):
    solution, most = replayed_par(DECKS.shuffled(Random(seed)), budget_ms)
    assert solution.proven == (solution.score == most)
    assert solution.proven or budget_ms == 0


def test_par_short_of_every_goal_is_only_the_best_found(monkeypatch):
    monkeypatch.setattr(par, "WIDTHS", (1, 3))
    deal = stacked([*range(20, 26), 0], ["blue triangles", "green dots"] * 22)
    solution, most = replayed_par({**deal, "tiles": deal["tiles"][:44]}, None)
    assert 3 <= solution.score < most
    assert not solution.proven
