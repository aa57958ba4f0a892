"""A way back that is made on one node works, and is revoked, on every other."""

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
