"""The tools learn of games from their catalogue alone."""

from pathlib import Path

import patternhall.tools
from patternhall.engine.catalogue import GAMES, MODES
from patternhall.tools.games.catalogue import KITS


def test_every_mode_has_a_kit_and_a_name_of_its_own():
    assert {(game, mode) for game, kit in KITS.items() for mode in kit.mix} == set(MODES)
    assert len({mode for _, mode in MODES}) == len(MODES)


def test_only_the_kits_name_a_game_or_a_mode():
    names = [*GAMES, *(game.replace("-", "_") for game in GAMES), *(f'"{m}"' for _, m in MODES)]
    files = Path(patternhall.tools.__file__).parent.rglob("*.py")
    texts = {file: file.read_text() for file in files if "games" not in file.parts[-3:-1]}
    assert texts
    assert [(file, name) for file, text in texts.items() for name in names if name in text] == []
