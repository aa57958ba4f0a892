import json
from collections import Counter
from importlib.resources import files
from random import Random

import msgspec
import pytest

from patternhall.engine.mode import Illegal
from patternhall.engine.pattern_king import DECKS, MODES, decks
from tests.engine.pattern_king.games import Game, duel, solo

TEXT = files("patternhall.engine.pattern_king").joinpath("decks.toml").read_text()


def test_k5_the_goal_deck():
    def kind(card):
        flexible = any(symbol.bit_count() > 1 for _, _, symbol in card["hexes"])
        return len(card["hexes"]), card["points"], flexible

    assert Counter(map(kind, DECKS.goals)) == {
        (2, 3, False): 4,
        (3, 5, True): 12,
        (3, 6, False): 8,
        (4, 8, True): 4,
        (5, 10, True): 2,
    }


def test_k5_each_pair_is_allowed_by_ten_of_the_68_tiles():
    assert len(DECKS.tiles) == 68
    assert [sum(tile >> bit & 1 for tile in DECKS.tiles) for bit in range(12)] == [10] * 12


@pytest.mark.parametrize("mode", MODES)
def test_k6_a_saved_game_keeps_its_cards_when_the_decks_change(mode, monkeypatch):
    game = Game(mode, mode.deal(Random(5), {})).draft().fill()
    assert any(game.view()["scores"])
    saved = json.dumps([game.deal, game.moves])

    edited = TEXT.replace("points = ", "points = 1").replace('dots"]', 'stripes"]')
    changed = decks.read_decks(edited)
    monkeypatch.setattr(decks, "DECKS", changed)
    fresh = mode.deal(Random(5), {})
    assert fresh["decks"] != game.deal["decks"]
    assert min(card["points"] for card in fresh["goals"]) == 13

    deal, moves = json.loads(saved)
    loaded = Game(mode, msgspec.convert(deal, mode.deal_type))
    for move in moves:
        loaded.fold(move)
    assert loaded.view() == game.view()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda deal: deal["goals"].pop(), "at least 30 goals"),
        (lambda deal: deal.update(tiles=deal["tiles"][:43]), "44 tiles"),
        (lambda deal: deal["tiles"].append(4096), "no symbol"),
        (lambda deal: deal["goals"].append(deal["goals"][0]), "same id"),
        (lambda deal: deal["goals"][0]["hexes"][0].pop(), "different hexes"),
        (lambda deal: deal["goals"][0].update(hexes=[[0, 0, 1]] * 2), "different hexes"),
        (lambda deal: deal["goals"][0].update(hexes=[]), "different hexes"),
    ],
)
def test_an_unplayable_deal_is_refused(change, complaint):
    deal = json.loads(json.dumps(DECKS.shuffled(Random(1))))
    change(deal)
    for start in (duel, solo):
        with pytest.raises(Illegal, match=complaint):
            start(deal)


def test_decks_that_could_run_out_are_refused():
    with pytest.raises(ValueError, match="44 tiles"):
        decks.read_decks(TEXT.replace('" = 4', '" = 1'))


def test_the_smallest_decks_last_a_game_that_burns_at_every_chance():
    deal = DECKS.shuffled(Random(1))
    game = solo({**deal, "tiles": deal["tiles"][: decks.MIN_TILES]})
    for _ in range(12):
        game.act("burn", slot=0)
        game.act("pick_goal", slot=1)
    for cell in range(19):
        game.act("burn", slot=0)
        game.act("place", slot=1, cell=cell)
    view = game.view()
    assert (view["phase"], view["goals_left"], view["tiles_left"]) == ("full", 0, 0)
    assert len(view["goal_row"]) == len(view["tile_row"]) == 6
