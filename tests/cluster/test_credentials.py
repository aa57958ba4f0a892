"""A way back that is made on one node works, and is revoked, on every other."""

from patternhall.server.store import players
from tests.support.authenticator import Authenticator, challenge_for


def test_codes_passkeys_and_names_cross_the_nodes(rig):
    a, b = rig.add(2)
    owner, guest = a.player(), b.player()
    code, passkey = owner.ok("recovery_code")["code"], Authenticator().add_for(owner)
    token = guest.ok("use_passkey", **passkey.get(challenge_for(guest)))["token"]
    phone, tablet = b.player(link=code), b.player(token=token)
    assert phone.id == tablet.id == owner.id

    renamed = {"type": "renamed", "player": owner.ok("rename", name="Ada")["player"]}
    rig.until(lambda: renamed in phone.heard)

    owner.ok("replace_token", token="0123456789abcdef" * 2)
    rig.until(lambda: phone.closed and tablet.closed)
    assert guest.error("use_passkey", **passkey.get(challenge_for(guest))) == "bad_token"
    assert b.player(token="0123456789abcdef" * 2).id == owner.id


def test_a_device_that_gives_way_is_closed_on_its_own_node(rig, monkeypatch):
    monkeypatch.setattr(players, "MAX_TOKENS", 2)
    a, b = rig.add(2)
    daily = a.player(name="Findable")
    code = daily.ok("recovery_code")["code"]
    unused = b.player(link=code)
    rig.until(lambda: unused.session.quiet_seconds > 1)
    daily.ok("ping")
    first, again = (node.player(link=code, key="k" * 32) for node in (a, b))
    rig.until(lambda: unused.closed)
    assert (first.token, unused.closed[0], daily.closed) == (again.token, 4001, None)
    assert b.player().ok("find_players", name="findab")["players"] == [daily.welcome["player"]]
    assert again.ok("recent_opponents")["players"] == []


def test_two_nodes_give_one_daily_attempt(rig):
    a, b = rig.add(2)
    laptop = a.player()
    phone = b.player(token=laptop.token)
    asked = {it: it.send("create", game="hidden-patterns", mode="daily") for it in (laptop, phone)}
    assert len({device.reply(number)["room"] for device, number in asked.items()}) == 1
