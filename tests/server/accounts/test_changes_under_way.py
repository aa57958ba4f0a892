"""What is under way while a player is being deleted or renamed."""

import pytest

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
    assert stage.database.execute("SELECT count(*) FROM rooms").fetchone() == (0,)
    assert stage.database.execute("SELECT * FROM dailies").fetchall() == []


@pytest.mark.parametrize(
    ("change", "fields", "shown"),
    [("delete_player", {}, "Deleted player"), ("rename", {"name": "Ada"}, "Ada")],
)
def test_a_room_that_was_being_read_meanwhile_does_not_show_the_old_name(change, fields, shown):
    stage = Stage()
    leaver, stayer = stage.player(name="Forget Me"), stage.player()
    room = leaver.create("pattern-king", "duel")
    stayer.ok("join", room=room)
    leaver.ok("resign", room=room)
    for player in (leaver, stayer):
        player.ok("leave", room=room)
    stage.store.delay = 1.0
    watching = stayer.send("watch", room=room)
    stage.clock.advance(0.1)
    stage.store.delay = 0.0
    leaver.ok(change, **fields)
    assert watching not in stayer.replies
    stayer.reply(watching)
    seats = stayer.updates[room]["seats"]
    assert seats[0]["name"] == shown
    assert [seat.get("deleted", False) for seat in seats] == [change == "delete_player", False]


@pytest.mark.parametrize("lead_ms", [-5, 0, 5, 15])
def test_a_device_that_is_being_linked_gets_the_new_name(lead_ms):
    stage = Stage(store_delay=0.01)
    owner, phone = stage.player(name="Forget Me"), stage.connect()
    link = owner.ok("link")["link"]
    stage.clock.later(0.005 + lead_ms / 1000, lambda: owner.send("rename", name="Ada"))
    stage.clock.advance(0.005)
    phone.hello(link=link)
    stage.clock.advance(1)
    assert [it["player"]["name"] for it in phone.heard if "player" in it][-1] == "Ada"
    assert phone.updates[phone.create()]["seats"][0]["name"] == "Ada"
