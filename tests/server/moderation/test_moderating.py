"""Moderators' requests, the host's commands for the same, and the log of both."""

import pytest

from patternhall.protocol import moderation
from patternhall.protocol.errors import Refusal
from tests.server.play import KING, admin, come_back, quick_pair, result, seated_pair


@pytest.fixture
def moderator(stage):
    player = stage.player("198.51.100.1", name="Mo")
    admin(stage, "grant", player=player.id, role="moderator")
    return player


def bulletin(stage, player):
    stage.clock.advance(0.1)
    return ([None] + [message for message in player.heard if message["type"] == "bulletin"])[-1]


def turned_away(stage, address="192.0.2.1", **hello):
    reply = stage.connect(address).ask("hello", **hello)
    return reply.get("code") == "forbidden" and reply["message"]


def every_request(player_id, room, tournament=""):
    return {
        "bans": {},
        "reports": {},
        "moderation_log": {},
        "activity": {},
        "dismiss_reports": {"player": player_id},
        "rename_player": {"player": player_id},
        "unlist": {"player": player_id, "board": KING},
        "close_room": {"room": room},
        "take_down_tournament": {"tournament": tournament},
        "pin": {"text": "Hello"},
        "pause_guests": {"minutes": 5},
        "ban": {"subject": player_id},
        "unban": {"subject": player_id},
    }


def test_the_role_is_checked_on_every_request_and_every_operation_is_logged(stage, moderator):
    played, troll, stranger = quick_pair(stage)
    stage.database.execute(
        "INSERT INTO ratings (player, game, bot, listed, mu, sigma, rating, games) "
        "VALUES (?, ?, 0, 1, 25, 8, 1000, 1)",
        (troll.id, KING),
    )
    stranger.ok("report", player=troll.id, reason="name")
    cup = troll.ok("create_tournament", title="Rude", game=KING, format="swiss")
    requests = every_request(troll.id, played, cup["tournament"])
    tags = {request.__struct_config__.tag for request in moderation.REPLIES}
    assert tags - requests.keys() == {
        "report",
        "block",
        "unblock",
        "blocks",
        "find_players",
        "become_moderator",
    }

    changes = stage.database.total_changes
    for kind, fields in requests.items():
        assert stranger.error(kind, **fields) == "forbidden"
    assert stage.database.total_changes == changes
    for kind, fields in requests.items():
        moderator.ok(kind, **fields)
    log = moderator.ok("moderation_log")["entries"][::-1]
    assert [(entry["operation"], entry["by"] and entry["by"]["name"]) for entry in log] == [
        ("grant", None),
        *((operation, "Mo") for operation in ("dismiss_reports", "rename", "unlist", "close")),
        *((operation, "Mo") for operation in ("take_down", "pin", "pause_guests", "ban", "unban")),
    ]
    assert [row["by"] for row in admin(stage, "log")] == [moderator.id] * 9 + ["host"]

    admin(stage, "grant", player=moderator.id, role="moderator", undo=True)
    for kind, fields in requests.items():
        assert moderator.error(kind, **fields) == "forbidden"


def test_an_operation_under_way_when_the_role_is_taken_does_nothing(stage, moderator):
    victim = stage.player()
    asked = moderator.send("ban", subject=victim.id)
    admin(stage, "grant", player=moderator.id, role="moderator", undo=True)
    assert moderator.reply(asked)["code"] == "forbidden"
    assert admin(stage, "bans") == []


def test_only_the_host_moderates_moderators_or_gives_out_a_reserved_name(stage, moderator):
    other, player = stage.player(), stage.player()
    admin(stage, "grant", player=other.id, role="moderator")
    for kind, fields in every_request(other.id, "").items():
        if other.id in fields.values():
            assert moderator.error(kind, **fields) == "forbidden"
    assert moderator.error("rename_player", player=player.id, name="Admin") == "malformed"
    with pytest.raises(Refusal, match="the only role"):
        admin(stage, "grant", player=player.id, role="king")


def test_everyone_learns_who_moderates(stage):
    early, volunteer = stage.player(), stage.player()
    assert bulletin(stage, early) is None
    admin(stage, "grant", player=volunteer.id, role="moderator")
    assert bulletin(stage, early)["moderators"] == [volunteer.id]
    stage.restart()
    late = stage.player()
    assert bulletin(stage, late)["moderators"] == [volunteer.id]
    come_back(stage, volunteer).ok("delete_player")
    assert bulletin(stage, late)["moderators"] == []


def test_a_locked_name_stays_until_it_is_unlocked(stage, moderator):
    room, troll, other = seated_pair(stage)
    name = moderator.ok("rename_player", player=troll.id, lock=True)["player"]["name"]
    assert other.updates[room]["seats"][0]["name"] == name
    assert come_back(stage, troll).error("rename", name="Troll") == "forbidden"
    (found,) = moderator.ok("find_players", name=troll.id)["found"]
    assert (found["name_locked"], found["addresses"]) == (True, ["192.0.2.1"])
    moderator.ok("rename_player", player=troll.id, name=name)
    troll.ok("rename", name="Sorry")


def test_a_timed_ban_says_why_and_ends_by_itself(stage, moderator):
    room, troll, other = seated_pair(stage)
    troll.ok("rename", name="Troll")
    moderator.ok("ban", subject=troll.id, reason="спам " * 50, minutes=90)
    assert troll.closed[0] == 4003 and len(troll.closed[1].encode()) <= 123
    assert result(other, room)["reason"] == "resigned"
    assert "banned you until 2030-03-17 13:30 UTC: спам" in turned_away(stage, token=troll.token)
    (ban,) = admin(stage, "bans")
    assert (ban["name"], ban["since"][:16]) == ("Troll", "2030-03-17T12:00")
    assert ban["until"][:16] == "2030-03-17T13:30"
    stage.restart()
    stage.clock.advance(90 * 60 + 1)
    assert stage.database.execute("SELECT * FROM bans").fetchall() == []
    come_back(stage, troll)


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("203.0.113.0/24", "203.0.113.255", "203.0.114.0"),
        ("203.0.113.77/24", "203.0.113.0", "203.0.112.255"),
        ("::ffff:203.0.113.0/120", "203.0.113.9", "2001:db8::/64"),
        ("203.0.113.9/32", "203.0.113.9", "203.0.113.10"),
        ("2001:db8:1::/48", "2001:db8:1:ffff::/64", "2001:db8:2::/64"),
        ("2001:db8::5/128", "2001:db8::/64", "2001:db8:0:1::/64"),
    ],
)
def test_a_networks_ban_holds_all_behind_it_but_moderators(
    stage, moderator, typed, inside, outside
):
    neighbour, stranger = stage.player(inside), stage.player(outside)
    moderator = stage.player(inside, token=moderator.token)
    moderator.ok("ban", subject=typed, reason="flooding")
    assert neighbour.closed == (4003, "your network is blocked: flooding")
    assert (stranger.closed, moderator.closed) == (None, None)
    assert turned_away(stage, inside) == "your network is blocked: flooding"
    assert turned_away(stage, inside, token=neighbour.token)
    assert not turned_away(stage, inside, token=moderator.token)
    assert not turned_away(stage, outside, token=neighbour.token)
    moderator.ok("unban", subject=typed)
    assert not turned_away(stage, inside)


def test_a_networks_ban_catches_a_hello_under_way(stage):
    token, late = stage.player("203.0.113.9").token, stage.connect("203.0.113.9")
    stage.clock.later(0.005, lambda: late.send("hello", token=token))
    admin(stage, "ban", subject="203.0.113.0/24")
    stage.clock.advance(1)
    assert late.closed or late.heard[0].get("code") == "forbidden"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"subject": "0.0.0.0/0"}, "too wide"),
        ({"subject": "203.0.113.0/33"}, "write a network as"),
        ({"subject": "192.0.2.1", "for": "soon"}, "such as 30m"),
        ({"subject": "192.0.2.1", "for": "0h"}, "such as 30m"),
    ],
)
def test_a_slip_in_a_ban_is_named(stage, fields, cause):
    with pytest.raises(Refusal, match=cause):
        admin(stage, "ban", **fields)


def test_an_address_is_stored_only_while_it_is_banned(stage, moderator):
    troll = stage.player("203.0.113.9")
    troll.ok("report", player=moderator.id, reason="other")
    moderator.ok("ban", subject="203.0.113.9")
    admin(stage, "ban", subject="203.0.0.0/16", **{"for": "1m"})
    moderator.ok("unban", subject="203.0.113.9")
    stage.clock.advance(61)
    dump = "".join(stage.database.iterdump())
    assert not any(trace in dump for trace in ("203.0.", "198.51.", "4cb00"))


def test_a_pin_greets_latecomers_until_it_ends(stage, moderator):
    moderator.ok("pin", text="Finals at eight", minutes=10)
    stage.restart()
    late = stage.player()
    assert bulletin(stage, late)["pinned"] == "Finals at eight"
    stage.clock.advance(600)
    assert bulletin(stage, late)["pinned"] is None
    admin(stage, "pin", text="Again")
    assert bulletin(stage, late)["pinned"] == "Again"
    admin(stage, "pin", undo=True)
    assert bulletin(stage, late)["pinned"] is None


def test_a_pause_stops_only_new_guests(stage, moderator):
    known = stage.player()
    moderator.ok("pause_guests", minutes=10)
    refusal = stage.connect().ask("hello")
    assert (refusal["code"], refusal["retry_ms"]) == ("limit", 60_000)
    assert "paused new guests" in refusal["message"]
    stage.player(link=come_back(stage, known).ok("link")["link"])
    assert bulletin(stage, known)["guests_paused_until"]
    stage.clock.advance(600)
    stage.player()
    admin(stage, "pause-guests")
    assert stage.connect().error("hello") == "limit"
    moderator.ok("pause_guests", minutes=0)
    stage.player()


def test_reports_are_grouped_and_go_with_a_ban(stage, moderator):
    room, troll, first = seated_pair(stage)
    troll.ok("rename", name="Rude")
    second = stage.player()
    for _ in range(2):
        first.ok("report", player=troll.id, reason="stalling", room=room.lower())
    second.ok("report", player=troll.id, reason="name", room="ELSEWHERE")
    troll.ok("rename", name="Polite")
    troll.ok("report", player=first.id, reason="other")
    assert troll.error("report", player=troll.id, reason="other") == "illegal"
    assert troll.error("report", player="ai:hard", reason="cheating") == "no_player"
    most, least = moderator.ok("reports")["reported"]
    assert (most["player"]["name"], most["total"], least["total"]) == ("Polite", 2, 1)
    assert [(r["name"], r["room"]) for r in most["reports"]] == [("Rude", None), ("Rude", room)]
    moderator.ok("ban", subject=troll.id)
    assert [row["id"] for row in admin(stage, "reports")] == [first.id]


def test_an_address_cannot_flood_the_reports(make_stage):
    stage = make_stage(reports_per_hour=2)
    victim = stage.player("198.51.100.1")
    replies = [stage.player().ask("report", player=victim.id, reason="other") for _ in range(3)]
    assert [reply.get("limit") for reply in replies] == [None, None, "reports_per_hour"]


def test_a_block_keeps_two_players_out_of_each_others_rooms(stage):
    played, ann, troll = seated_pair(stage)
    ann.ok("resign", room=played)
    ann.ok("block", player=troll.id)
    assert [player["id"] for player in ann.ok("blocks")["players"]] == [troll.id]
    assert troll.error("rematch", room=played) == "forbidden"
    hers, his = (each.create(seats=["me", "open"]) for each in (ann, troll))
    assert troll.error("join", room=hers) == ann.error("join", room=his) == "forbidden"
    ann.ok("unblock", player=troll.id)
    troll.ok("join", room=hers)


def test_deleting_a_player_erases_their_names_from_reports_and_the_log(stage, moderator):
    leaver = stage.player(name="Forget Me")
    moderator.ok("report", player=leaver.id, reason="name")
    moderator.ok("rename_player", player=leaver.id, name="Forget This")
    leaver.ok("delete_player")
    assert "Forget" not in "".join(stage.database.iterdump())
    assert moderator.ok("moderation_log")["entries"][0]["subject"] == leaver.id


def test_retention_keeps_moderators_and_ages_reports_and_the_log(make_stage):
    stage = make_stage(record_days=100)
    moderator, reporter = stage.player(), stage.player()
    admin(stage, "grant", player=moderator.id, role="moderator")
    reporter.ok("report", player=moderator.id, reason="other")
    moderator.close()
    for week in range(1, 16):
        stage.clock.wall_offset_ms += 7 * 86_400_000
        stage.clock.advance(3600)
        assert bool(admin(stage, "reports")) == (7 * week < 90)
        assert bool(admin(stage, "log")) == (7 * week < 100)
    assert [row["id"] for row in admin(stage, "moderators")] == [moderator.id]


def test_an_unknown_player_gets_one_error_everywhere(moderator):
    nobody = "0123456789abcdef"
    for request, fields in {
        "report": {"reason": "name"},
        "block": {},
        "public_profile": {},
        "challenge": {"game": KING},
        "rename_player": {},
        "unlist": {"board": KING},
        "dismiss_reports": {},
    }.items():
        assert moderator.error(request, player=nobody, **fields) == "no_player", request
    assert moderator.error("ban", subject=nobody) == "no_player"


def test_a_ban_ends_only_the_games_against_players(stage):
    troll, rival = stage.player(), stage.player()
    saved = {troll.create(KING, "high-score"), troll.create(KING, "duel", seats=["me", "ai:easy"])}
    rival.ok("join", room=troll.create(KING, "duel"))
    troll.create()
    admin(stage, "ban", subject=troll.id, **{"for": "1m"})
    stage.clock.advance(61)
    assert set(stage.player(token=troll.token).welcome["rooms"]) == saved


def test_a_public_address_cannot_escape_a_ban_by_posing_as_a_proxy(stage):
    stage.app.untrusted_proxies.notice("192.0.2.1")
    admin(stage, "ban", subject="192.0.2.1")
    assert turned_away(stage)


def test_activity_counts_games_and_people_by_day(stage, moderator):
    def finish(*players):
        room = players[0].create(KING, "duel", options={"turn_seconds": None})
        players[1].ok("join", room=room)
        players[1].until(room)
        players[0].ok("resign", room=room)

    def figures():
        days = moderator.ok("activity")["days"]
        assert len(days) == 14
        return [(day["games"], day["players"], day["came_back"]) for day in days[:3]]

    ada, bo = stage.player(), stage.player()
    finish(ada, bo)
    assert figures()[0] == (1, 2, 0)
    finish(ada, stage.player(bot=True))
    ada.ok("resign", room=ada.create(KING, "duel"))  # It never started.
    stage.clock.advance(86_400)
    finish(ada, stage.player())
    assert figures() == figures() == [(1, 2, 1), (2, 2, 0), (0, 0, 0)]
