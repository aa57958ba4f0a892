"""A moderator on one node moderates them all."""

import json

from tests.server.play import result


def test_a_moderators_operations_reach_every_node(rig):
    a, b = rig.add(2)
    moderator, bystander = a.player(name="Mo"), b.player()
    troll = b.player("203.0.113.9", name="Олег")

    def bulletin():
        return ([{}] + [message for message in bystander.heard if "pinned" in message])[-1]

    grant = {"type": "grant", "player": moderator.id, "role": "moderator"}
    rig.wait(b.app.admin.run(json.dumps(grant).encode()))
    moderator.ok("pin", text="Be kind")
    rig.until(lambda: bulletin().get("pinned") == "Be kind")
    assert bulletin()["moderators"] == [moderator.id]
    assert troll.error("rename", name="M0") == "malformed"

    bystander.ok("report", player=troll.id, reason="name")
    assert moderator.ok("reports")["reported"][0]["player"]["id"] == troll.id
    (found,) = moderator.ok("find_players", name="олег")["found"]
    assert found["addresses"] == ["203.0.113.9"]
    moderator.ok("rename_player", player=troll.id, lock=True)
    assert troll.error("rename", name="Олег") == "forbidden"

    room = bystander.create(seats=["me", "open"])
    moderator.ok("close_room", room=room)
    assert result(bystander, room)["reason"] == "closed"

    moderator.ok("ban", subject="203.0.113.0/24", reason="flooding", minutes=1)
    rig.until(lambda: troll.closed)
    assert troll.closed[1].startswith("your network is blocked until")
    rig.until(lambda: not rig.sql.execute("SELECT 1 FROM bans").fetchone(), seconds=65)
    assert moderator.ok("moderation_log")["entries"][0]["subject"] == "a network"


def test_a_deletion_that_a_node_of_1_0_began_is_finished(rig):
    (node,) = rig.add(1)
    leaver, stayer = node.player(), node.player()
    cups = [
        player.ok("create_tournament", title="Ada's", game="pattern-king", format="swiss")
        for player in (leaver, stayer)
    ]
    leaver.ok("recovery_code")
    stayer.ok("block", player=leaver.id)
    stayer.ok("report", player=leaver.id, reason="name")
    leaver.close()

    def as_1_0(sql):
        sql.execute("DELETE FROM tokens WHERE player = ?", (leaver.id,))
        sql.execute("DELETE FROM players WHERE id = ?", (leaver.id,))

    def rows(sql):
        tables = "blocks", "reports", "recovery_codes"
        return [sql.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]

    as_1_0(node.store.database)
    assert rows(node.store.database) == [1, 1, 1]
    rig.clock.advance(61)
    assert rows(node.store.database) == [0, 0, 0]
    pages = [stayer.ok("tournament", tournament=cup["tournament"]) for cup in cups]
    assert [page["about"]["title"] for page in pages] == ["Tournament", "Ada's"]
