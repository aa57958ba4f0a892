"""Creating, controlling and looking at tournaments, and their limits."""

import json

import pytest
from twisted.internet.defer import Deferred

from patternhall.server.base.clock import iso_time
from patternhall.server.store import blocks
from tests.server.play import KING
from tests.server.tournaments.club import Club

DAY = 86_400
CUP = {"title": "Cup", "game": KING, "format": "swiss"}


def admin(stage, **command):
    done = Deferred.fromCoroutine(stage.app.admin.run(json.dumps(command).encode()))
    stage.clock.advance(1)
    return done.result


def pushes(player, kind):
    return [message for message in player.heard if message["type"] == kind]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": " "}, "bad title"),
        ({"title": "a\u202eb"}, "U+202E"),
        ({"title": "a" * 61}, "60 characters"),
        ({"game": "chess"}, "no game"),
        ({"format": "race"}, "cannot be played as race"),
        ({"format": "round-robin", "rounds": 3}, "only a Swiss"),
        ({"rounds": 32}, "tournament_rounds"),
        ({"rounds": 0}, "rounds"),
        ({"games": 10}, "games"),
        ({"game": "hidden-patterns", "format": "race", "rated": True}, "unrated"),
        ({"options": {"turn_seconds": 1}}, "turn_seconds"),
        ({"starts_at": "tonight"}, "with a zone"),
        ({"starts_at": "2030-03-18T19:00"}, "with a zone"),
        ({"starts_at": "0001-01-01T00:00:00+23:00"}, "in the past"),
        ({"starts_at": "2032-01-01T00:00:00Z"}, "within a year"),
        ({"description": "a\n\u202eb"}, "bad description"),
        ({"description": "a\n" * 501}, "1000 characters"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(stage, fields, cause):
    error = stage.player().ask("create_tournament", **CUP | fields)
    assert error["code"] == "malformed" and cause in error["message"]


def test_only_the_organiser_has_the_controls(stage):
    club = Club(stage, 1, start=False)
    entrant = club.named("P0")
    for request, fields in [
        *((name, {}) for name in ("start_tournament", "pause_tournament", "end_tournament")),
        ("remove_entrant", {"player": entrant.id}),
        ("enter", {"level": "easy"}),
    ]:
        assert entrant.error(request, tournament=club.code, **fields) == "forbidden"
    assert club.organiser.error("start_tournament", tournament=club.code) == "illegal"
    assert {entrant.error("enter", tournament=code) for code in ("A" * 10, "\0")} == {"no_room"}


def test_a_level_is_one_entrant_by_number_or_by_name(stage):
    club = Club(stage, 0, start=False)
    for level in ("normal", "4", "5"):
        club.organiser.ok("enter", tournament=club.code, level=level)
    assert set(club.points()) == {"Level 5 AI", "Normal AI"}


def test_who_may_enter(stage):
    for admits, bot in (("people", True), ("bots", False)):
        code = Club(stage, 0, start=False, admits=admits).code
        assert stage.player(bot=bot).error("enter", tournament=code) == "forbidden"
        stage.player(bot=not bot).ok("enter", tournament=code)
    club, pest = Club(stage, 1, start=False), stage.player()
    blocks.add(stage.database, club.organiser.id, pest.id, 1)
    club.organise("remove_entrant", player=club.named("P0").id)
    for player in (pest, club.named("P0")):
        assert player.error("enter", tournament=club.code) == "forbidden"
    assert club.points() == {}


def test_it_starts_at_its_time_even_after_a_restart(stage):
    club = Club(stage, 2, start=False, starts_at=iso_time(stage.clock.wall_ms() + 3_600_000))
    club.restart(down_for=1800)
    stage.clock.advance(club.page()["next_ms"] / 1000 - 1)
    assert club.page()["status"] == "waiting"
    stage.clock.advance(1.5)
    assert club.live()


def test_a_pause_counts_results_and_begins_no_game(stage):
    club = Club(stage, 4)
    club.organise("pause_tournament")
    club.play_round()
    stage.clock.advance(600)
    assert (sum(club.points().values()), club.page()["round"]) == (2, 1)
    club.organise("pause_tournament", paused=False)
    assert len(club.live()) == 2


def test_ending_it_keeps_the_standings_and_lets_a_game_be_played_out(stage):
    club = Club(stage, 4)
    first, second = club.live()
    club.players[first["players"][0]].ok("resign", room=first["live"])
    club.organise("end_tournament")
    club.players[second["players"][0]].ok("resign", room=second["live"])
    stage.clock.advance(10)
    assert (club.page()["about"]["ending"], sum(club.points().values())) == ("ended", 1)


def test_a_forgotten_tournament_expires_and_is_pruned_in_the_end(make_stage):
    stage = make_stage(record_days=2)
    waiting, paused = Club(stage, 2, start=False), Club(stage, 4)
    paused.organise("pause_tournament")
    paused.play_round()
    stage.clock.advance(DAY + 10)
    assert [club.page()["about"]["ending"] for club in (waiting, paused)] == ["expired"] * 2
    stage.clock.advance(2.1 * DAY)
    assert waiting.organiser.error("tournament", tournament=waiting.code) == "no_room"
    assert stage.database.execute("SELECT count(*) FROM tournament_members").fetchone() == (0,)


def test_the_host_can_list_end_and_erase(stage):
    club = Club(stage, 2, listed=True)
    assert [row["tournament"] for row in admin(stage, type="tournaments")] == [club.code]
    admin(stage, type="end-tournament", tournament=club.code)
    assert (club.page()["status"], club.page()["about"]["title"]) == ("over", "Club night")
    admin(stage, type="end-tournament", tournament=club.code, erase=True)
    assert club.page()["about"]["title"] == "Tournament"


def test_the_limits(make_stage):
    stage = make_stage(
        tournaments_per_player=1,
        entries_per_player=1,
        new_tournaments_per_hour=2,
        live_tournaments=3,
        tournament_entrants=2,
    )
    ada, bo, cy = (stage.player() for _ in range(3))

    def create(player, **fields):
        reply = player.ask("create_tournament", **CUP, **fields)
        return reply.get("tournament") or reply["limit"]

    first, second = create(ada, key="k"), create(bo)
    assert (create(ada, key="k"), create(ada)) == (first, "tournaments_per_player")
    assert create(cy) == "new_tournaments_per_hour"
    create(stage.player("192.0.2.2"))
    assert create(stage.player("192.0.2.3")) == "live_tournaments"
    for player in (ada, bo, ada):
        player.ok("enter", tournament=first)
    assert cy.error("enter", tournament=first) == "room_full"
    assert ada.ask("enter", tournament=second)["limit"] == "entries_per_player"
    ada.ok("withdraw", tournament=first)
    ada.ok("enter", tournament=second)


def test_followers_get_few_pushes_and_the_last_is_current(stage):
    club, looker = Club(stage, 0, start=False, listed=True), stage.player()
    Club(stage, 1, start=False)
    assert len(looker.ok("tournaments", follow=True)["tournaments"]) == 1
    looker.ok("tournament", tournament=club.code.lower(), follow=True)
    for _ in range(30):
        club.enter(stage.player())
    stage.clock.advance(1)
    club.named("P0").ok("rename", name="Ada")
    stage.clock.advance(1)
    news = pushes(looker, "tournament")
    assert len(news) < 8 and news[-1]["standings"] == club.page()["standings"]
    assert news[-1]["standings"][0]["player"]["name"] == "Ada"
    assert pushes(looker, "tournaments")[-1]["tournaments"][0]["entrants"] == 30

    looker.ok("unfollow_tournaments", tournament=club.code)
    club.organise("end_tournament")
    assert pushes(looker, "tournament") == news
    assert pushes(looker, "tournaments")[-1]["tournaments"] == []


def test_it_is_in_the_history_of_the_organiser_and_each_entrant(stage):
    club = Club(stage, 2)
    club.play_out()
    later = club.named("P1").ok("create_tournament", **CUP)["tournament"]
    (entry,) = club.organiser.ok("tournament_history")["entries"]
    assert (entry["about"]["tournament"], entry["rank"]) == (club.code, None)
    newest = club.named("P1").ok("tournament_history", limit=1)
    older = club.named("P1").ok("tournament_history", before=newest["next"])
    assert [each["about"]["tournament"] for each in newest["entries"]] == [later]
    assert ([each["rank"] for each in older["entries"]], older["next"]) == ([2], None)
    assert club.organiser.error("tournament_history", before="²-x") == "malformed"


def test_one_address_cannot_hold_the_places_however_long_it_tries(make_stage):
    stage = make_stage(tournaments_per_address=3)
    starts_at = iso_time(stage.clock.wall_ms() + 20 * DAY * 1000)
    guests = [stage.player() for _ in range(5)]
    asked = [guest.send("create_tournament", **CUP, starts_at=starts_at) for guest in guests]
    replies = [guest.reply(id) for guest, id in zip(guests, asked, strict=True)]
    assert [reply.get("limit") for reply in replies] == [None] * 3 + ["tournaments_per_address"] * 2
    stage.clock.advance(2 * 3600)
    stage.player("192.0.2.2").ok("create_tournament", **CUP, starts_at=starts_at)
    assert stage.player().ask("create_tournament", **CUP)["limit"] == "tournaments_per_address"

    stage.restart()
    guests = [stage.player(token=guest.token) for guest in guests]
    stage.clock.advance(601)
    assert guests[4].ask("create_tournament", **CUP)["limit"] == "tournaments_per_address"
    guests[0].ok("end_tournament", tournament=replies[0]["tournament"])
    stage.clock.advance(1)
    guests[4].ok("create_tournament", **CUP)


def test_one_address_crowds_nobody_off_the_list(stage):
    other = stage.player("192.0.2.2")
    own = other.ok("create_tournament", **CUP, listed=True)["tournament"]
    other.ok("tournaments", follow=True)
    for _ in range(20):
        Club(stage, 1, start=False, listed=True)
    stage.clock.advance(2 * 3600)
    pushed = [message for message in other.heard if message["type"] == "tournaments"][-1]
    for page in (pushed, other.ok("tournaments")):
        codes = [listing["tournament"] for listing in page["tournaments"]]
        assert len(codes) == 20 and own in codes
