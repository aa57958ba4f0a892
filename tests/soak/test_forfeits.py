"""The soak accepts an abort or an idle racer's end only where the record shows the cause."""

from types import SimpleNamespace

import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.tools.soak.checks.replies import _by_the_rules
from patternhall.tools.verify import replay
from tests.server.play import KING, result, run_board, seated_pair
from tests.support.fakes import Stage


@pytest.mark.parametrize("kind", [{"game": KING, "mode": "duel"}, {"mode": "race"}])
def test_the_same_forfeit_a_moment_sooner_is_a_violation(kind):
    stage = Stage()
    room, first, _ = seated_pair(stage, public=True, **kind)
    if kind["mode"] == "race":
        run_board(stage, first, room)
    result(first, room)
    record = read_finished(stage.database, room, None, "").record()
    moves = msgspec.to_builtins(record.moves)
    evidence = SimpleNamespace(moves=moves, matches=[match for match, _ in replay(record)])
    assert _by_the_rules(evidence, len(moves) - 1, 1)
    moves[-1]["at_ms"] -= 1
    assert not _by_the_rules(evidence, len(moves) - 1, 1)
