import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from patternhall.client import Answer, DrawGoal, Pass, PickGoal, Place
from patternhall.engine.catalogue import MODES
from patternhall.engine.pattern_king import find_goal
from patternhall.offline import Game, Illegal, player
from patternhall.tools.verify import verify
from tests.offline.games import DUEL, every_mode, last, new, positions, some
from tests.support.fakes import Stage


def test_the_manuals_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "offline.md").read_text("utf-8")
    blocks = [block.partition("```")[0] for block in page.split("```python\n")[1:]]
    assert blocks
    exec("\n".join(blocks), {})


@every_mode
def test_the_same_seed_gives_the_same_game_and_verify_accepts_its_record(key):
    first, again, other = (last(positions(new(key, seed), 1)).record() for seed in (5, 5, 11))
    assert first == again
    assert first["deal"] != other["deal"]
    verify(json.dumps(first).encode())


@every_mode
def test_the_legal_actions_are_exactly_those_that_apply_accepts(key):
    def accepts(game, seat, action):
        try:
            game.apply(seat, action)
        except Illegal:
            return False
        return True

    offered = {action for key in MODES for action in Game.new(*key).all_actions}
    offered |= {Place(19, 0), Place(-1), Place(0, 6), PickGoal(-1), Answer("J3"), Answer("")}
    for game in some(key):
        for seat in range(-1, len(game.update(None).seats) + 1):
            legal = game.legal_actions(seat)
            assert len(legal) == len(set(legal))
            assert set(legal) == {action for action in offered if accepts(game, seat, action)}
            assert bool(legal) == (seat in game.to_act)


@every_mode
def test_a_sample_gives_its_viewer_the_same_view_and_can_be_played_to_its_end(key):
    for number, game in enumerate(some(key, seeds=6, every=5)):
        for seat in (None, *range(len(game.update(None).seats))):
            seen = game.update(seat)
            sample = Game.from_update(seen, seed=number)
            again = sample.update(seat)
            assert again == replace(seen, events=[], clock_ms=again.clock_ms, deal_hash="")
            assert sample.to_act == game.to_act
        if number % 6 == 0:
            assert last(positions(sample, number)).result


def test_samples_differ_in_what_is_hidden_and_fit_what_is_not():
    game = Game.new(*DUEL, seed=1)
    for _ in range(12):
        game = game.apply(game.to_act[0], DrawGoal())
    hard = player("normal", 1)
    while game.update(0).view.board.count(0) > 6:
        game = game.apply(game.to_act[0], hard(game.update(game.to_act[0])))
    seen, hands = game.update(0), set()
    for seed in range(20):
        theirs = Game.from_update(seen, seed).update(1).view
        assert theirs == Game.from_update(seen, seed).update(1).view
        secret = [theirs.goals[1][place] for place in theirs.secret[1]]
        assert secret
        assert not any(find_goal(theirs.board, goal.hexes) for goal in secret)
        shown = [goal.id for goal in (*theirs.goals[1], *seen.view.goals[0], *theirs.goal_row)]
        assert len(set(shown)) == 18
        hands.add(frozenset(goal.id for goal in secret))
    assert len(hands) > 10


@every_mode
def test_a_servers_updates_can_be_sampled_and_answered(key):
    from patternhall.client.decode import read_update

    stage, bot = Stage(), player("easy", 0)
    seats = ["me"] if len(Game.new(*key).update(None).seats) == 1 else ["me", "ai:easy"]
    client = stage.player()
    room = client.create(*key, seats=seats)
    assert Game.from_update(read_update(client.updates[room])).to_act, "a countdown passes"
    seen = read_update(client.prompted(room))
    sample = Game.from_update(seen)
    assert sample.update(0).view == seen.view
    assert bot(seen) in sample.legal_actions(0)


@every_mode
def test_a_record_gives_back_each_decision(key):
    game, bot, decisions = Game.new(*key, seed=3), player("easy", 3), []
    start = game.update(0)
    while game.result is None:
        update = game.update(game.to_act[0])
        decisions.append((update, bot(update)))
        game = game.apply(update.seat, decisions[-1][1])
    read = Game.from_record(json.loads(json.dumps(game.record())))
    assert read.update(0) == start
    assert list(read.history()) == list(game.history()) == decisions


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[1].glob("verify/format-1/*.json")))
def test_a_released_record_opens(file):
    record = json.loads(file.read_text())
    acts = [move for move in record["moves"] if move["type"] == "act"]
    assert [update.seat for update, _ in Game.from_record(record).history()] == [
        move["seat"] for move in acts
    ]


def test_a_game_never_changes_and_can_be_sent_to_another_process():
    game = Game.new(*DUEL, seed=1)
    (seat,), before = game.to_act, game.update(None)
    game.apply(np.int64(seat), PickGoal(np.int64(2)))
    game.update(None).view.board[0] = 1
    game.update(None).view.goal_row[0].hexes.clear()
    assert game.update(None) == before == pickle.loads(pickle.dumps(game)).update(None)


def test_an_answer_is_read_as_a_server_reads_it_and_time_can_run_out():
    game = Game.new("hidden-patterns", "show", seed=1)
    (seat,) = game.to_act
    assert game.apply(seat, Answer(" c7")).update(0) == game.apply(seat, Answer("C7")).update(0)
    assert game.time_out().update(0).events[0].timeout
    with pytest.raises(Illegal, match="the clock has run out"):
        game.apply(seat, Pass(), after_ms=10_001)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Game.new("chess", "duel"), "there are hidden-patterns show"),
        (lambda: Game.new(*DUEL, seats=3), "with 3 seats"),
        (lambda: Game.new(*DUEL, options={"centre": "wild"}), "no option 'centre'"),
        (lambda: Game.new(*DUEL).update(2), "no seat 2"),
        (lambda: Game.new(*DUEL).key(2), "no seat 2"),
        (lambda: Game.new(*DUEL).playouts(1, seat=-1), "no seat -1"),
        (lambda: Game.new(*DUEL).playouts(-1), "count must be 0 or more"),
        (lambda: Game.new(*DUEL).playouts(1e3), "count must be a whole number"),
        (lambda: Game.new(*DUEL).record(), "only a finished game"),
        (lambda: Game.from_update(Game.new(*DUEL).update(0)).resign(0).record(), "no record"),
        (lambda: Game.from_record({}), "missing required field"),
        (lambda: Game.new(*DUEL, seats="me"), "a list of names"),
        (lambda: Game.new(*DUEL).apply(None, DrawGoal()), "seat must be a whole number"),
        (lambda: Game.new(*DUEL).apply(0, DrawGoal(), 1.5), "after_ms must be a whole number"),
        (lambda: Game.new(*DUEL).legal_actions((0,)), "seat must be a whole number"),
        (lambda: Game.from_update(Game.new(*DUEL).update(0).view), "an update.*not a KingView"),
        (lambda: player("easy")(Game.new(*DUEL)), "an update.*not a Game"),
        (lambda: player("expert"), "no level 'expert'"),
        (lambda: Game.new(*DUEL, options="wild"), "must be a dict"),
        (lambda: Game.new(*DUEL, seats=[1, 2]), "list of names"),
        (lambda: player("perfect")(Game.new(*DUEL, 1).resign(0).update(0)), "no action"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


def test_numpys_integers_play_the_same_game():
    def play(number):
        game = Game.new(*DUEL, number(3), seats=number(2))
        seat = number(game.to_act[0])
        guess = Game.from_update(game.update(seat), number(4))
        action = player("easy", number(5))(guess.update(seat))
        return json.dumps(game.apply(seat, action, number(6)).resign(seat).record())

    assert play(np.int64) == play(int)


def test_an_action_as_on_the_wire_gets_the_servers_check():
    game = Game.new(*DUEL, 1)
    seat = game.to_act[0]
    wire, typed = (game.apply(seat, action) for action in ({"type": "draw_goal"}, DrawGoal()))
    assert wire.update(seat) == typed.update(seat)
    with pytest.raises(Illegal, match="no action"):
        game.apply(seat, {"type": "fly"})


def test_numpys_integers_are_numbers_and_its_floats_are_not():
    game = Game.new(*DUEL, 1)
    seat = game.to_act[0]
    plain, numeric = (game.apply(seat, {"type": "pick_goal", "slot": n}) for n in (2, np.int64(2)))
    assert plain.update(seat) == numeric.update(seat)
    with pytest.raises(Illegal, match="no action"):
        game.apply(seat, {"type": "pick_goal", "slot": np.float32(2.5)})


@pytest.mark.process
def test_it_needs_no_server_and_nothing_of_unix():
    missing = ("twisted", "autobahn", "fcntl", "resource", "pwd", "patternhall.server")
    script = f"import sys; sys.modules.update(dict.fromkeys({missing})); import patternhall.offline"
    subprocess.run([sys.executable, "-c", script], check=True)
