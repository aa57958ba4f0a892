"""Which forfeits the soak accepts, and which it holds against a program."""

from collections import Counter
from types import SimpleNamespace

import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.tools.soak.checks.conduct import Conduct
from patternhall.tools.soak.checks.replies import _by_the_rules
from patternhall.tools.soak.findings import Findings, Played
from patternhall.tools.soak.plans import MIX, Contender, Settings, plan_game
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


@pytest.mark.parametrize(("cut_short", "counted"), [(False, 1), (True, 0)])
def test_a_resignation_that_ends_the_run_is_no_forfeit_of_the_program(cut_short, counted):
    plan, findings = plan_game(Settings(1, None, 1, 1, MIX), 1), Findings()
    conduct = [Conduct(forfeits=Counter(resigned=1))]
    findings.add_game(
        Played(plan, contenders=[Contender("program")], conduct=conduct, cut_short=cut_short)
    )
    assert findings.conduct["program"].forfeits.total() == counted
