import pytest

from tests.server.play import KING, come_back, king_move, on_turn, quick_pair, result, seated_pair


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \N{NO-BREAK SPACE} King ", "Ada King"),
        ("Zoe\N{COMBINING DIAERESIS}", "Zoë"),
        ("패턴 왕", "패턴 왕"),
        ("می\N{ZERO WIDTH NON-JOINER}خواهم", "می\N{ZERO WIDTH NON-JOINER}خواهم"),
        ("<b>'; DROP", "<b>'; DROP"),
        ("👩\N{ZERO WIDTH JOINER}🚀", "👩\N{ZERO WIDTH JOINER}🚀"),
    ],
)
def test_a_name_in_any_script_is_normalised(stage, typed, name):
    assert stage.player(name=typed).welcome["player"]["name"] == name


@pytest.mark.parametrize(
    "name",
    ["", " ", "x" * 33, "a\nb", "\x1b[2J", "\u202eadA", "a\u2066b", "\u3164", "a" + "\u0301" * 9],
)
def test_a_hidden_long_or_reordering_name_is_refused(stage, name):
    assert stage.connect().error("hello", name=name) == "malformed"
    assert stage.player().error("rename", name=name) == "malformed"


def test_a_new_name_shows_in_live_rooms_the_lobby_and_later_hellos(stage):
    room, first, second = seated_pair(stage, public=True)
    first.ok("rename", name="Renamed")
    assert second.updates[room]["seats"][0]["name"] == "Renamed"
    assert second.ok("lobby")["rooms"][0]["seats"][0]["name"] == "Renamed"
    assert come_back(stage, first).welcome["player"]["name"] == "Renamed"


def test_a_link_carries_a_player_to_one_more_device_for_ten_minutes(stage):
    phone = stage.player()
    link = phone.ok("link")["link"]
    laptop = stage.player(link=f"{link[:4]}-{link[4:]}".lower())
    assert laptop.id == phone.id
    assert {"type": "linked"} in phone.heard
    assert {"type": "linked"} not in laptop.heard
    assert laptop.token != phone.token
    assert come_back(stage, phone).id == come_back(stage, laptop).id
    assert stage.connect().error("hello", link=link) == "bad_token"
    link = phone.ok("link")["link"]
    assert stage.connect().error("hello", token=link) == "bad_token"
    stage.clock.advance(601)
    assert stage.connect().error("hello", link=link) == "bad_token"


def test_replacing_a_token_shuts_out_a_thief_even_one_in_mid_hello(stage):
    owner = stage.player()
    thief, late_thief = come_back(stage, owner), stage.connect()
    link = thief.ok("link")["link"]
    asked = owner.send("replace_token")
    stage.clock.advance(0.005)
    assert late_thief.error("hello", token=owner.token) == "bad_token"
    assert (thief.closed[0], owner.closed) == (4001, None)
    assert stage.connect().error("hello", link=link) == "bad_token"
    assert stage.player(token=owner.reply(asked)["token"]).id == owner.id


def test_deleting_oneself_resigns_and_erases_the_name_everywhere(stage):
    room, leaver, stayer = quick_pair(stage)
    for player in on_turn(room, leaver, stayer):
        king_move(player, room)
    leaver.ok("rename", name="Forget Me")
    leaver.ok("delete_player")
    assert leaver.closed[0] == 4001
    assert result(stayer, room)["reason"] == "resigned"
    assert stage.connect().error("hello", token=leaver.token) == "bad_token"
    standings = stayer.ok("leaderboard", game=KING)["standings"]
    assert [row["player"]["id"] for row in standings] == [stayer.id]
    assert "Deleted player" in str(stayer.updates[room]) and "Deleted" in str(stayer.ok("history"))
    dump = "".join(stage.database.iterdump())
    assert "Forget Me" not in dump and b"Forget Me".hex().upper() not in dump


def test_history_comes_newest_first_in_pages_and_profile_has_the_unfinished(stage):
    player = stage.player()
    *finished, unfinished = (player.create(KING, "high-score") for _ in range(6))
    for room in finished:
        player.ok("resign", room=room)
    seen, before = [], None
    for _ in range(3):
        page = player.ok("history", limit=2, before=before)
        seen += [game["room"] for game in page["games"]]
        before = page["next"]
    assert (seen, before) == (finished[::-1], None)
    assert player.error("history", before="yesterday") == "malformed"
    assert [listing["room"] for listing in player.ok("profile")["rooms"]] == [unfinished]
