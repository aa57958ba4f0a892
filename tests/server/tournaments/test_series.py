"""Series, approval, and finding past events."""

from tests.server.play import KING, admin
from tests.server.tournaments.club import Club

NIGHT = {"title": "Club night", "game": KING, "format": "swiss", "approval": True}


def applicants(club):
    return {it["player"]["name"]: it["new"] for it in club.page()["applicants"]}


def next_night(club, **fields):
    club.code = club.organiser.ok("create_tournament", **NIGHT | fields, after=club.code)[
        "tournament"
    ]
    for player in club.players.values():
        player.ok("enter", tournament=club.code)
    return club.code


def test_three_nights_with_approval_and_a_summed_table(stage):
    club = Club(stage, 3, "round-robin", listed=True)
    codes, (ada, bo, cy) = [club.code], club.players.values()
    club.play_out()
    assert ada.error("create_tournament", **NIGHT, after=club.code) == "forbidden"
    assert ada.error("create_tournament", **NIGHT, after="") == "no_room"

    codes.append(next_night(club))
    impostor = stage.player(name="Ann")
    impostor.ok("enter", tournament=club.code)
    assert applicants(club) == {"P0": False, "P1": False, "P2": False, "Ann": True}
    assert club.organiser.error("start_tournament", tournament=club.code) == "illegal"
    assert ada.error("approve", tournament=club.code, player=ada.id) == "forbidden"
    club.organise("remove_entrant", player=impostor.id)
    assert club.organiser.error("approve", tournament=club.code, player=impostor.id) == "no_player"
    for player in (ada, bo, cy, ada):
        club.organise("approve", player=player.id)
    club.organise("remove_entrant", player=cy.id)
    club.start()
    club.play_out()

    codes.append(next_night(club, listed=True))
    assert (applicants(club), set(club.points())) == ({"P2": False}, {"P0", "P1"})
    club.start()
    club.organise("set_result", room=club.page()["rooms"][0], winner=bo.id)
    series = cy.ok("series", tournament=codes[1])
    assert series["events"] == codes and {it["series"] for it in series["listings"]} == {codes[0]}
    table = [
        (it["rank"], it["player"]["name"], it["points"], it["events"]) for it in series["standings"]
    ]
    assert table == [(1, "P0", 3, 3), (2, "P1", 2, 3), (3, "P2", 0, 1)]

    newest = cy.ok("past_tournaments", limit=1)
    older = cy.ok("past_tournaments", before=newest["next"])
    assert [it["tournament"] for it in newest["tournaments"] + older["tournaments"]] == codes[::-2]


def test_one_who_is_removed_or_banned_takes_no_place(stage):
    club = Club(stage, 4, rounds=3)
    club.play_round()
    club.play_round()
    club.organise("remove_entrant", player=club.named("P0").id)
    club.play_out()

    def table():
        rows = club.page()["standings"]
        placed = [row["player"]["name"] for row in rows if not row.get("unplaced")]
        summed = club.organiser.ok("series", tournament=club.code)["standings"]
        assert {row["player"]["name"] for row in summed} == set(placed)
        assert [row["player"]["name"] for row in rows[: len(placed)]] == placed
        for row in rows[: len(placed)]:
            (own,) = stage.player(token=club.players[row["player"]["id"]].token).ok(
                "tournament_history"
            )["entries"]
            assert own["rank"] == row["rank"]
        return placed

    best, *rest = table()
    assert "P0" not in (best, *rest)
    assert club.named("P0").ok("tournament_history")["entries"][0]["rank"] is None
    admin(stage, "ban", subject=club.named(best).id)
    assert table() == rest
    (first, *_) = club.page(round=1)["pairings"]
    for winner in None, first["players"][first["points"].index(1)]:  # Each stores the places anew.
        club.organise("set_result", room=first["rooms"][0], winner=winner)
    admin(stage, "unban", subject=club.named(best).id)
    assert table() == [best, *rest]


def test_a_series_leaves_nothing_behind(make_stage):
    stage = make_stage(record_days=1)
    club = Club(stage, 4, start=False, approval=True, description="Ask Olga")
    for player in club.players:
        club.organise("approve", player=player)
    club.start()
    club.play_out()
    club.organiser.ok("delete_player")
    assert club.named("P0").ok("tournament", tournament=club.code)["about"]["description"] == ""
    stage.clock.advance(1.2 * 86_400)
    for table in ("admissions", "tournament_rounds"):
        assert stage.database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_series_keeps_its_address_after_its_first_event_is_pruned(make_stage):
    stage = make_stage(record_days=1)
    club = Club(stage, 2)
    first = club.play_out()["about"]["series"]
    stage.clock.advance(0.6 * 86_400)
    second = next_night(club)
    stage.clock.advance(0.6 * 86_400)
    assert club.organiser.error("tournament", tournament=first) == "no_room"
    assert club.organiser.ok("series", tournament=first)["events"] == [second]


def test_an_applicant_hears_at_once_of_a_refusal(stage):
    club = Club(stage, 1, start=False, approval=True)
    applicant = club.named("P0")
    applicant.ok("agenda", follow=True)
    stage.clock.advance(10)
    club.organise("remove_entrant", player=applicant.id)
    told = [it["news"] for it in applicant.heard if it["type"] == "agenda"]
    assert [[news["kind"] for news in each] for each in told[-1:]] == [["removed"]]
