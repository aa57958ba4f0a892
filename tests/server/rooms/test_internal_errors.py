"""A bug of ours costs a room as little as it can."""

import pytest

from patternhall.engine.hidden_patterns.show import Show


@pytest.mark.parametrize("opponent", ["ai:normal", "open"])
def test_a_game_goes_on_after_an_exception_while_a_commit_is_published(
    stage, monkeypatch, opponent
):
    player = stage.player()
    room = player.create("hidden-patterns", "show", seats=["me", opponent])
    if opponent == "open":
        stage.player().ok("join", room=room)
    with monkeypatch.context() as patch:
        patch.setattr(Show, "view", lambda *_: 1 / 0)
        while not stage.bugs:
            assert stage.clock.step(stage.clock.now() + 5)
    assert {type(bug) for bug in stage.bugs} == {ZeroDivisionError}
    stage.bugs.clear()
    seq = player.updates[room]["seq"]
    stage.clock.advance(25)
    assert player.updates[room]["seq"] > seq + 1
