"""Ways back to a player: a recovery code, a passkey, the host's link, and a chosen token."""

import pytest

from tests.server.mishaps import doubt_next_commit
from tests.server.play import admin, come_back
from tests.support.authenticator import Authenticator, challenge_for

DAY = 86_400
CHOSEN = "0123456789abcdef" * 2


def stored_players(stage):
    return {player_id for (player_id,) in stage.database.execute("SELECT id FROM players")}


def sign_in(stage, passkey):
    guest = stage.connect()
    return guest.ask("use_passkey", **passkey.get(challenge_for(guest)))


def test_a_recovery_code_works_again_and_again_until_the_next_is_made(stage):
    owner = stage.player()
    assert not owner.ok("account")["recovery_code"]
    code = owner.ok("recovery_code")["code"]
    owner.ok("link")
    assert owner.ok("account")["recovery_code"]
    for typed in (code, code.lower().replace("-", " ")):
        assert stage.player(link=typed).id == owner.id
    assert stage.connect().error("hello", token=code) == "bad_token"
    assert code.replace("-", "") not in "".join(stage.database.iterdump())
    newer = owner.ok("recovery_code")["code"]
    assert stage.connect().error("hello", link=code) == "bad_token"
    assert stage.player(link=newer).id == owner.id


def test_a_player_with_a_way_back_is_not_pruned(make_stage):
    stage = make_stage(guest_days=1)
    with_code, with_passkey, bare = (stage.player() for _ in range(3))
    code, passkey = with_code.ok("recovery_code")["code"], Authenticator().add_for(with_passkey)
    stage.restart()
    stage.clock.advance(2 * DAY)
    assert stage.connect().error("hello", token=bare.token) == "bad_token"
    assert stage.player(link=code).id == with_code.id
    assert stage.player(token=sign_in(stage, passkey)["token"]).id == with_passkey.id


def test_a_way_back_to_nothing_is_kept_for_as_long_as_a_record(make_stage):
    stage = make_stage(guest_days=1, record_days=3)
    with_code, with_passkey, rated, daily = players = [stage.player() for _ in range(4)]
    Authenticator().add_for(with_passkey)
    codes = {player: player.ok("recovery_code")["code"] for player in (with_code, rated, daily)}
    stage.database.execute(
        "INSERT INTO ratings (player, game, bot, listed, rating, games, mu, sigma) "
        "VALUES (?, 'pattern-king', 0, 1, 1000, 1, 25, 8)",
        (rated.id,),
    )
    daily.ok("resign", room=daily.create("hidden-patterns", "daily"))
    stage.restart()
    stage.clock.advance(3 * DAY - 7200)
    assert stored_players(stage) == {player.id for player in players}
    stage.clock.advance(DAY)
    assert stage.database.execute("SELECT count(*) FROM rooms").fetchone() == (0,)
    assert stored_players(stage) == {rated.id, daily.id}
    assert stage.connect().error("hello", link=codes[with_code]) == "bad_token"
    assert stage.player(link=codes[rated]).id == rated.id


def test_signing_in_with_a_recovery_code_counts_as_a_visit(make_stage):
    stage = make_stage(guest_days=2, record_days=2)
    owner = stage.player()
    code = owner.ok("recovery_code")["code"]
    stage.restart()
    stage.clock.advance(2 * DAY - 7200)
    new_phone = stage.player(link=code)
    stage.restart()
    stage.clock.advance(DAY)
    assert come_back(stage, new_phone).id == owner.id


@pytest.mark.parametrize("change", ["replace_token", "delete_player"])
def test_replacing_and_deleting_revoke_the_code_and_the_passkeys(stage, change):
    owner = stage.player()
    code, passkey = owner.ok("recovery_code")["code"], Authenticator().add_for(owner)
    guest = stage.player()
    answer = passkey.get(challenge_for(guest))
    owner.send(change)
    if change == "delete_player":
        stage.clock.advance(0.015)  # It first reads the player's rooms, and then their offers.
    assert guest.error("use_passkey", **answer) == "bad_token"  # It was read before it was revoked.
    stage.clock.advance(1)
    assert stage.connect().error("hello", link=code) == "bad_token"
    assert sign_in(stage, passkey)["code"] == "bad_token"


def test_a_revoked_token_can_add_no_way_back(stage):
    owner = stage.player()
    thief = come_back(stage, owner)
    made = Authenticator().create(challenge_for(thief))
    other_thief = come_back(stage, owner)
    owner.send("replace_token")
    thief.send("add_passkey", **made)
    other_thief.send("recovery_code")
    stage.clock.advance(1)
    page = owner.ok("account")
    assert (page["recovery_code"], page["passkeys"]) == (False, [])


def test_a_passkey_answers_one_challenge_at_its_own_origin_with_its_own_key(stage):
    passkey, guest = Authenticator().add_for(stage.player()), stage.player()
    answer = passkey.get(challenge_for(guest))
    guest.ok("use_passkey", **answer)
    assert guest.error("use_passkey", **answer) == "illegal"
    challenge_for(guest)
    assert guest.error("use_passkey", **answer) == "bad_token"
    elsewhere = passkey.get(challenge_for(guest), origin="https://other.games.example.org")
    assert guest.error("use_passkey", **elsewhere) == "bad_token"
    late = passkey.get(challenge_for(guest))
    stage.clock.advance(601)
    assert guest.error("use_passkey", **late) == "illegal"
    passkey.key = Authenticator().key
    assert sign_in(stage, passkey)["code"] == "bad_token"


def test_a_passkey_needs_no_guest_and_has_ten_minutes(stage):
    owner, nobody, dawdler = stage.player(), stage.connect(), stage.connect()
    passkey = Authenticator().add_for(owner)
    admin(stage, "pause-guests")
    answer = passkey.get(challenge_for(nobody))
    challenge_for(dawdler)
    stage.clock.advance(590)
    assert nobody.hello(token=nobody.ok("use_passkey", **answer)["token"]).id == owner.id
    challenge_for(dawdler)
    stage.clock.advance(20)
    assert stage.metric("limit_hits_total", limit="hello_seconds") == 1


@pytest.mark.parametrize("origins", [(), ("https://games.example.org:8443",)])
def test_a_passkey_outlives_a_falling_count_and_a_new_port(make_stage, origins):
    stage = make_stage(allowed_origins=origins)
    passkey = Authenticator().add_for(stage.player())
    for passkey.uses, port in ((9, ""), (3, ":8443")):
        passkey.origin = f"https://games.example.org{port}"
        assert sign_in(stage, passkey)["type"] == "ok"
    passkey.origin = "https://games.example.org:9"
    assert sign_in(stage, passkey)["type"] == ("error" if origins else "ok")


def test_a_link_with_a_key_survives_a_lost_reply_and_serves_nobody_else(stage):
    owner = stage.player()
    link = owner.ok("link")["link"]
    assert stage.player().ok("identify", code=link)["player"]["id"] == owner.id
    lost, again = (stage.player(link=link, key=CHOSEN) for _ in range(2))
    assert (again.id, again.token) == (owner.id, lost.token)
    for other in ({}, {"key": CHOSEN * 2}):
        assert stage.connect().error("hello", link=link, **other) == "bad_token"
    owner.ok("replace_token")
    assert stage.connect().error("hello", link=link, key=CHOSEN) == "bad_token"


def test_codes_are_read_as_people_paste_them(make_stage):
    stage = make_stage(wrong_codes_per_minute=5)
    owner, other = stage.player(), stage.player()
    code, room = owner.ok("recovery_code")["code"], owner.create()
    for typed in (
        code.replace("-", "\u2013") + ".",
        f"\u200b\u201c{code}\u201d",
        "".join(chr(ord(letter) + 0xFEE0) for letter in code),
        f"<https://example.org/t/#/link/{code}>",
    ):
        assert stage.player(link=typed).id == owner.id
    assert other.ok("watch", room=f"https://example.org/r/{room.lower()}?via=chat")["room"] == room
    found = [other.ok("identify", code=each) for each in (code, other.token)]
    assert [(it["player"]["id"], it["played"]) for it in found] == [(owner.id, 1), (other.id, 0)]
    assert other.error("identify", code=CHOSEN) == "bad_token"
    assert {other.error("identify", code="2" * 12) for _ in range(9)} == {"bad_token", "limit"}


def test_one_device_too_many_signs_out_the_longest_unused(make_stage):
    stage = make_stage(unlimited=True)
    daily = stage.player()
    code = daily.ok("recovery_code")["code"]
    talking, unused, *others = (stage.player(link=code) for _ in range(19))
    daily.close()
    stage.clock.advance(60)
    come_back(stage, daily).close()
    talking.ok("ping")
    stage.clock.advance(1)
    stage.player(link=code)
    assert stage.connect().error("hello", token=unused.token) == "bad_token"
    assert unused.closed[0] == 4001
    for device in (daily, talking, *others):
        assert come_back(stage, device).id == daily.id


def test_a_passkeys_id_cannot_be_taken_over(stage):
    owner, other = stage.player(), stage.player()
    passkey = Authenticator().add_for(owner)
    assert other.error("add_passkey", **passkey.create(challenge_for(other))) == "illegal"
    assert stage.player(token=sign_in(stage, passkey)["token"]).id == owner.id


@pytest.mark.parametrize("field", ["credential", "client_data", "attestation"])
@pytest.mark.parametrize("junk", ["A", "e30", "_" * 999, "gYGB" * 300])
def test_a_broken_passkey_is_refused(stage, field, junk):
    player = stage.player()
    made = Authenticator().create(challenge_for(player))
    assert player.error("add_passkey", **made | {field: junk}) == "malformed"


def test_passkeys_are_bounded_and_paid_for(make_stage):
    player = make_stage(queries_per_minute=115).player()
    first, *_ = (Authenticator().add_for(player).create("")["credential"] for _ in range(11))
    kept = player.ok("account")["passkeys"]
    assert len(kept) == 10 and first not in kept
    assert player.error("add_passkey", **Authenticator().create(challenge_for(player))) == "limit"


def test_one_passkey_too_many_replaces_the_longest_unused(make_stage):
    stage = make_stage(unlimited=True)
    player = stage.player()
    in_use, unused, *_ = (Authenticator().add_for(player) for _ in range(10))
    sign_in(stage, in_use)
    Authenticator().add_for(player)
    assert [sign_in(stage, each)["type"] for each in (in_use, unused)] == ["ok", "error"]


def test_no_way_back_gets_round_a_ban(stage):
    owner = stage.player()
    code, passkey = owner.ok("recovery_code")["code"], Authenticator().add_for(owner)
    admin(stage, "ban", subject=owner.id)
    assert stage.connect().error("hello", link=code) == "forbidden"
    assert sign_in(stage, passkey)["code"] == "forbidden"


def test_the_hosts_link_works_once_within_a_day(make_stage):
    stage = make_stage(site_url="https://example.org/games/")
    lost = stage.player()
    row = admin(stage, "link", player=lost.id)[0]
    assert row["url"] == f"https://example.org/games/#/link/{row['link']}"
    stage.restart(down_for=DAY - 60)
    assert stage.player(link=row["link"]).id == lost.id
    assert stage.connect().error("hello", link=row["link"]) == "bad_token"
    row = admin(stage, "link", player=lost.id)[0]
    stage.restart(down_for=DAY)
    assert stage.connect().error("hello", link=row["link"]) == "bad_token"


def test_a_chosen_token_survives_a_lost_reply_and_can_be_sent_again(stage):
    owner = stage.player()
    owner.send("replace_token", token=CHOSEN)
    owner.close()
    stage.clock.advance(1)
    assert stage.connect().error("hello", token=owner.token) == "bad_token"
    again = stage.player(token=CHOSEN)
    assert (again.id, again.ok("replace_token", token=CHOSEN)["token"]) == (owner.id, CHOSEN)
    doubt_next_commit(stage)
    assert again.error("replace_token", token=CHOSEN * 2) == "unavailable"
    again.ok("replace_token", token=CHOSEN * 2)
    assert stage.player(token=CHOSEN * 2).id == owner.id


def test_a_chosen_token_is_long_and_nobody_elses(stage):
    owner, other = stage.player(), stage.player()
    for token in ("short", "é" * 40, other.token):
        assert owner.error("replace_token", token=token) == "malformed"
    assert (come_back(stage, owner).id, come_back(stage, other).id) == (owner.id, other.id)


def test_naming_a_token_of_ones_own_does_not_keep_a_revoked_one_alive(stage):
    owner, thiefs_own = stage.player(name="Owner"), stage.player()
    thief = come_back(stage, owner)
    thief.error("replace_token", token=thiefs_own.token)
    owner.send("replace_token")
    thief.send("rename", name="Robbed")
    stage.clock.advance(1)
    assert owner.ok("profile")["player"]["name"] == "Owner"


def test_a_new_name_is_pushed_to_the_players_other_connections_only(stage):
    laptop, stranger = stage.player(), stage.player()
    phone = come_back(stage, laptop)
    player = laptop.ok("rename", name="Ada")["player"]
    pushed = [
        [m for m in each.heard if m["type"] == "renamed"] for each in (phone, laptop, stranger)
    ]
    assert pushed == [[{"type": "renamed", "player": player}], [], []]
