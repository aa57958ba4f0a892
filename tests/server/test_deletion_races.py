"""What a player's other device asks for while the player is being deleted."""

from tests.support.fakes import Stage


def test_a_daily_that_is_begun_during_the_deletion_leaves_no_attempt_behind():
    stage = Stage(store_delay=0.01)
    leaver = stage.player()
    phone = stage.player(token=leaver.token)
    deletion = leaver.send("delete_player")
    stage.clock.advance(0.015)
    phone.send("create", game="hidden-patterns", mode="daily")
    assert leaver.reply(deletion)["type"] == "ok"
    stage.clock.advance(1)
    assert stage.database.execute("SELECT count(*) FROM rooms").fetchone() == (1,)
    assert stage.database.execute("SELECT * FROM dailies").fetchall() == []
