import json
from random import Random

import msgspec
import pytest

from patternhall.engine.match import Match
from patternhall.engine.mode import Illegal
from patternhall.engine.pattern_king import MODES, high_score
from patternhall.engine.pattern_king.high_score import HIGH_SCORE
from patternhall.protocol.pattern_king import KingEvent, KingView
from tests.engine.pattern_king.games import Game, random_action, solo, stacked


def three_points():
    game = solo(stacked([0], ["blue triangles", "green dots"])).draft("pick_goal", slot=0)
    game.act("place", slot=0, cell=0)
    game.act("place", slot=1, cell=1)
    return game


def test_k15_twelve_picks_with_at_most_one_burn_before_each():
    game = solo(stacked(range(8)))
    assert game.act("burn", slot=3) == [{"type": "goal_burned", "seat": 0, "slot": 3, "goal": 3}]
    assert game.prompt == {"pick_goal", "draw_goal", "finish"}
    game.act("pick_goal", slot=3)
    assert "burn" in game.prompt
    view = game.draft().view()
    assert (len(view["goals"][0]), view["goals"][0][0]["id"]) == (12, 6)
    assert ([goal["id"] for goal in view["burned_goals"]], view["burned"]) == ([3], ())


def test_k16_all_19_tiles_go_on_an_empty_board():
    game = solo().draft()
    assert game.view()["board"] == (0,) * 19
    for cell in range(19):
        game.act("burn", slot=0)
        game.act("place", slot=0, cell=cell)
    assert (game.view()["phase"], game.prompt) == ("full", {"restart", "finish"})
    assert game.match.result is None


def test_k17_after_a_restart_the_same_choices_bring_the_same_cards():
    game = solo()
    game.act("burn", slot=0)
    game.draft("pick_goal", slot=0)

    def attempt():
        views = [game.view()]
        for kind, fields in [
            ("burn", {"slot": 1}),
            ("place", {"slot": 1, "cell": 4}),
            ("burn", {"slot": 2}),
            ("draw_tile", {}),
        ]:
            game.act(kind, **fields)
            views.append(game.view())
        return [{**view, "restarts": None} for view in views]

    first = attempt()
    game.act("restart")
    assert attempt() == first


def test_k17_the_result_is_the_best_attempt_whole_or_not():
    game = three_points()
    assert game.act("restart") == [{"type": "restarted", "score": 3}]
    view = game.view()
    assert (view["scores"], view["best"], view["restarts"]) == ((0,), 3, 1)
    assert not any(view["board"])
    assert not any(goal["cells"] for goal in view["goals"][0])
    game.act("finish")
    assert game.match.result == {"winners": [0], "scores": [3], "reason": "finished"}


def test_k17_restart_opens_after_the_draft_and_closes_at_the_limit():
    game = solo()
    assert "restart" not in game.prompt
    game.draft()
    for _ in range(high_score.MAX_RESTARTS):
        game.act("restart")
    assert game.view()["restarts"] == 1_000
    assert game.fill().prompt == {"finish"}


def test_a_restarts_checkpoint_stands_for_all_that_came_before():
    game = solo()
    game.act("burn", slot=4)
    game.act("pick_goal", slot=4)
    game.draft().fill().act("restart")
    saved = json.dumps(game.match.checkpoint(game.step.checkpoint))
    assert Match.restore(HIGH_SCORE, game.deal, game.setup, json.loads(saved)) == game.match
    assert len(saved) < 400


@pytest.mark.parametrize("phase", ["draft", "place", "full"])
def test_k18_a_game_can_be_finished_in_any_phase(phase):
    game = solo()
    if phase != "draft":
        game.draft()
    if phase == "full":
        game.fill()
    assert game.view()["phase"] == phase
    assert game.act("finish") == [{"type": "game_over"}]
    assert (game.view()["phase"], game.match.result["winners"]) == ("over", [0])


def test_k18_a_new_game_shuffles_both_decks():
    rng = Random(1)
    old, new = HIGH_SCORE.deal(rng, {}), HIGH_SCORE.deal(rng, {})
    assert old["goals"] != new["goals"]
    assert old["tiles"] != new["tiles"]


def test_resigning_keeps_the_best_score_but_wins_nothing():
    game = three_points()
    game.fold({"type": "forfeit", "at_ms": 0, "seats": [0], "reason": "resigned"})
    assert game.match.result == {"winners": [], "scores": [3], "reason": "resigned"}


def test_par_opens_with_the_first_full_board_and_stays_open():
    game = solo().draft()
    with pytest.raises(Illegal, match="filled the board"):
        HIGH_SCORE.puzzle(game.match.state)
    puzzle = HIGH_SCORE.puzzle(game.fill().match.state)
    assert puzzle == {"goals": game.deal["goals"][6:18], "tiles": game.deal["tiles"]}
    for kind in ("restart", "finish"):
        game.act(kind)
        assert game.view()["par_open"]
        assert HIGH_SCORE.puzzle(game.match.state) == puzzle


@pytest.mark.parametrize("mode", MODES)
def test_views_and_events_have_exactly_the_fields_of_the_protocol(mode):
    def check(value, shape):
        plain = json.loads(json.dumps(value))
        assert json.loads(msgspec.json.encode(msgspec.convert(plain, shape))) == plain

    rng = Random(3)
    game = Game(mode, mode.deal(rng, {}))
    for _ in range(80):
        if game.turn is not None:
            actions = sorted(game.prompt - {"finish"})
            action = random_action(game.view(game.turn), actions, rng)
            check(game.act(action.pop("type"), **action), list[KingEvent])
            check([game.view(0), game.view(None)], list[KingView])
