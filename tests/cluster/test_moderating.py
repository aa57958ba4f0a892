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
