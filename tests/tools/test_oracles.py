"""The oracles agree with a sound engine in random games, and name each kind of secret."""

from random import Random

import pytest
from msgspec.msgpack import encode

from patternhall.engine.catalogue import MODES
from patternhall.engine.match import Match, seen_by
from patternhall.engine.mode import Setup
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.oracle import Dealt, Shown, first_leak, wrong_result
from patternhall.tools.replay import plain
from tests.simulation.games.catalogue import GAMES


class Game:
    def __init__(self, game, name, seed=0):
        mode, self.rng, self.game = MODES[game, name], Random(seed), game
        options = mode.options(GAMES[game].options(self.rng, name), True)
        self.deal, self.seats = mode.deal(self.rng, options), range(mode.facts.seats[0])
        self.match = Match.start(mode, self.deal, Setup(options, (None,) * len(self.seats)))
        self.oracle = KITS[game].oracle(Dealt(name, options, len(self.seats), plain(self.deal)))
        self.step, self.events = 0, ()

    def play(self, **move):
        move.setdefault("at_ms", self.match.at_ms)
        self.match, step = self.match.fold(move)
        self.oracle.play(move)
        self.step, self.events = self.step + 1, step.events

    def play_at_random(self, lapses):
        match, rng = self.match, self.rng
        prompted = [seat for seat in self.seats if match.prompt(seat)]
        if rng.random() < 0.005:
            self.play(type="forfeit", seats=match.in_play()[:1], reason="resigned")
        elif not prompted or (match.deadline and rng.random() < lapses):
            self.play(type="expire", at_ms=match.deadline)
        else:
            seat = rng.choice(prompted)
            action = GAMES[self.game].choose(rng, match.view(seat, 0), match.prompt(seat))
            self.play(type="act", seat=seat, action=action, at_ms=match.at_ms + 1)

    def leak(self, seat, events=(), **fields):
        view = self.match.view(seat, 0) | fields
        update = {"type": "update", "view": view, "events": [*seen_by(self.events, seat), *events]}
        return first_leak(
            self.oracle, "salt", Shown(encode(update), plain(update), seat, self.step)
        )


@pytest.mark.parametrize(("game", "mode"), MODES)
def test_a_sound_game_leaks_nothing_and_has_the_oracles_result(game, mode):
    for seed in range(12):
        played = Game(game, mode, seed)
        while not (result := played.match.result):
            played.play_at_random(lapses=(0, 0.05, 0.5)[seed % 3])
            assert not any(played.leak(seat) for seat in (None, *played.seats))
        assert wrong_result(played.oracle, result) is None
        assert "was won by" in wrong_result(played.oracle, result | {"winners": [9]})
        assert "endings" in wrong_result(played.oracle, result | {"endings": ["idle"]})


def test_the_secrets_of_a_show():
    show = Game("hidden-patterns", "show")
    first, second = show.deal["sheets"]
    assert "board of target 1" in show.leak(0, board=first["board"])
    assert "matches" in show.leak(0, matches=[])
    show.play(type="expire", at_ms=show.match.deadline)
    assert "board of target 4" in show.leak(0, extra="".join(second["board"]))
    assert "matches" in show.leak(0, phase="reveal", matches=["A1"])
    assert "another round's target" in show.leak(0, target=["NN", "NN"])


def test_the_secrets_of_a_race():
    race = Game("hidden-patterns", "race")
    race.play(type="expire", at_ms=race.match.deadline)
    assert "target 2" in race.leak(0, target_number=2, target=race.deal["targets"][1])
    assert "matches" in race.leak(0, matches=[["A1"]])
    assert "rival's answer" in race.leak(0, [{"type": "answered", "seat": 1}])


def test_the_secrets_of_a_duel():
    duel = Game("pattern-king", "duel")
    owner, goal = duel.deal["first"], duel.deal["goals"][6]
    duel.play(type="act", seat=owner, action={"type": "draw_goal"})
    assert duel.leak(owner, [{"goal": goal["id"]}]) is None
    assert "face-down goal" in duel.leak(1 - owner, [{"goal": goal["id"]}])
    assert "face-down goal" in duel.leak(None, extra=goal)
    assert "tile deck" in duel.leak(owner, extra=duel.deal["tiles"][:20])
    assert "tile deck" in duel.leak(owner, extra=duel.deal["tiles"][-8:])
