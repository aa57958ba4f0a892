"""Edits, results set by hand, and replays."""

import pytest

from patternhall.server.base.clock import iso_time
from tests.server.play import KING, admin, win_rated
from tests.server.tournaments.club import Club


def test_an_edit_changes_only_what_it_names(stage):
    starts_at = iso_time(stage.clock.wall_ms() + 300 * 86_400_000)
    fields = {"starts_at": starts_at, "rounds": 4, "options": {"center": "wild"}}
    club = Club(stage, 2, start=False, description=" Bring\r\n\r\n\r\n\ta pen ", **fields)
    before = club.page()["about"]
    assert before["description"] == "Bring\n\na pen"
    for title in ("Final", "Grand final"):
        club.organise("edit_tournament", title=title, options={"turn_seconds": 20}, listed=True)
    page = club.page()
    changed = {"title": "Grand final", "listed": True}
    assert page["about"] == before | changed | {"options": {"center": "wild", "turn_seconds": 20}}
    assert [(it["kind"], it["by"]["name"]) for it in page["corrections"]] == [("edit", "Organiser")]
    assert club.organiser.error("edit_tournament", tournament=club.code, rounds=99) == "malformed"

    soon = iso_time(stage.clock.wall_ms() + 5000)
    club.organise("edit_tournament", starts_at=soon, clear=["rounds"])
    stage.clock.advance(5)
    assert club.live() and club.page()["about"]["rounds"] == 1
    assert club.organiser.error("edit_tournament", tournament=club.code, title="Late") == "illegal"
    club.organise("edit_tournament", description="")
    assert club.page()["about"]["description"] == ""


def test_a_moderator_corrects_an_old_result_and_the_rating_stays(stage):
    club, moderator = Club(stage, 4, "round-robin", rated=True), stage.player(name="Mo")
    pairing = club.live()[0]
    room, (winner, loser) = pairing["live"], map(club.players.get, pairing["players"])
    win_rated(room, winner, loser)
    stage.clock.advance(1)
    club.play_out()
    before, ratings = club.points(), loser.ok("profile")["ratings"]
    asked = {"tournament": club.code, "room": room, "winner": loser.id}
    assert (
        moderator.error("set_result", **asked) == loser.error("set_result", **asked) == "forbidden"
    )
    admin(stage, "grant", player=moderator.id, role="moderator")
    assert moderator.error("set_result", **asked | {"winner": moderator.id}) == "illegal"
    assert moderator.error("set_result", **asked | {"room": club.code}) == "no_room"
    for _ in range(2):
        moderator.ok("set_result", **asked)
    club.restart()
    moved = sorted(club.points()[name] - points for name, points in before.items())
    assert moved == [-1, 0, 0, 1]
    (shown,) = club.page()["corrections"]
    assert (shown["by"]["name"], shown["round"], shown["winner"]) == ("Mo", 1, loser.id)
    loser = club.players[loser.id]
    assert loser.ok("profile")["ratings"] == ratings != []
    (row,) = (row for row in club.page()["standings"] if row["player"]["id"] == loser.id)
    assert loser.ok("tournament_history")["entries"][0]["rank"] == row["rank"]
    log = stage.player(token=moderator.token).ok("moderation_log")["entries"]
    assert [it["operation"] for it in log] == ["set_result", "grant"]


def test_a_result_for_a_game_under_way_closes_it(stage):
    club = Club(stage, 2)
    (room,) = club.page()["rooms"]
    club.organise("set_result", room=room, winner=None)
    assert (club.points(), club.page()["status"]) == ({"P0": 0.5, "P1": 0.5}, "over")
    assert club.named("P0").updates[room]["result"]["reason"] == "closed"


def test_a_replay_of_an_earlier_round_waits_for_its_players_and_holds_the_next(stage):
    club = Club(stage, 4, "round-robin", rated=True, listed=True)
    first = club.play_round()[0]
    club.play_round()
    assert len(club.organiser.ok("lobby")["rooms"]) == 2
    for _ in range(2):
        club.organise("replay_pairing", room=first["live"])
    assert [each["round"] for each in club.live()] == [3, 3]
    club.play_round()
    (replay,) = club.live()
    assert (replay["round"], replay["players"], replay["void"]) == (
        1,
        first["players"],
        first["rooms"],
    )
    assert not club.players[replay["players"][0]].updates[replay["live"]].get("rated")
    assert club.play_out()["about"]["ending"] == "finished"
    assert club.points() == {"P0": 3, "P1": 2, "P2": 1, "P3": 0}


def test_a_dead_phone_can_be_forgiven_after_the_end_but_not_for_ever(stage):
    club = Club(stage, 2)
    club.cut_off("P0")
    stage.clock.advance(130)
    (room,) = club.page()["rooms"]
    assert (club.page()["status"], club.row("P1")["played"]) == ("over", 0)
    club.bring_back("P0")
    club.organise("replay_pairing", room=room)
    (again,) = club.play_out()["rooms"]
    assert (club.points(), club.row("P1")["played"]) == ({"P0": 1, "P1": 0}, 1)
    stage.clock.advance(86_400)
    assert club.organiser.error("replay_pairing", tournament=club.code, room=again) == "illegal"


@pytest.mark.parametrize("how", ["deleted", "banned"])
def test_a_game_is_not_made_void_for_a_replay_that_cannot_be(stage, how):
    club = Club(stage, 2)
    (room,) = club.play_out()["rooms"]
    if how == "deleted":
        club.named("P0").ok("delete_player")
    else:
        admin(stage, "ban", subject=club.named("P0").id)
    assert club.organiser.error("replay_pairing", tournament=club.code, room=room) == "illegal"
    assert club.page()["rooms"] == [room]


def test_a_match_that_a_correction_leaves_open_goes_on(stage):
    club = Club(stage, 2, "round-robin", games=3)
    first, _ = club.play_out()["rooms"]
    club.organise("set_result", room=first, winner=club.named("P1").id)
    assert club.play_out()["pairings"][0]["scores"] == [2, 1]


@pytest.mark.parametrize("replayed", [False, True])
def test_who_begins_alternates_through_a_match_and_its_rematches(stage, replayed):
    club, began = Club(stage, 2, "round-robin", KING, games=9), []
    pair = list(club.players.values())

    def note(room):
        began.append(next(n for n, it in enumerate(pair) if it.until(room)["prompt"]))
        pair[len(began) % 2].ok("resign", room=room)
        stage.clock.advance(1)

    while live := club.live():
        if replayed and len(began) == 3 and not live[0]["void"]:
            club.organise("replay_pairing", room=live[0]["live"])
        note(room := club.live()[0]["live"])
    for _ in range(3):
        (room,) = {player.ok("rematch", room=room)["room"] for player in pair}
        pair[0].until(room, lambda it: it["status"] == "playing")
        note(room)
    assert began in ([0, 1] * 6, [1, 0] * 6)
