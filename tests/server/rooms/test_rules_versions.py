import dataclasses

from patternhall.engine import catalogue
from patternhall.engine.pattern_king.duel import Duel
from patternhall.server.history.archive import read_finished


def test_stored_games_keep_their_rules_when_new_ones_come(stage, monkeypatch):
    player, key = stage.player(), ("pattern-king", "duel")
    old = player.create(*key, seats=["me", "ai:easy"])

    class Revised(Duel):
        facts = dataclasses.replace(catalogue.MODES[key].facts, rules=2)

    monkeypatch.setitem(catalogue.VERSIONS, (*key, 2), Revised())
    monkeypatch.setitem(catalogue.MODES, key, Revised())
    stage.restart()
    player = stage.player(token=player.token)
    player.ok("join", room=old)
    player.ok("resign", room=old)
    new = player.ok("rematch", room=old)["room"]
    player.ok("resign", room=new)
    records = [read_finished(stage.database, room, None, "").record() for room in (old, new)]
    assert [record.rules for record in records] == [1, 2]
