"""What one address can do to tournaments, and that a school behind one still can use them."""

import pytest

from patternhall.server.store import tournaments
from tests.server.play import admin
from tests.server.tournaments.club import Club

FLOOD = "198.51.100.7"


def test_its_rooms_are_charged_and_its_rounds_wait(make_stage):
    stage = make_stage(address_rooms_per_minute=16)
    club = Club(stage, 8, "round-robin")
    for _ in range(15):
        club.play_round()
    page = club.page()
    assert page["about"]["held"] == "limit" and 12 <= len(page["rooms"]) <= 12 + 5
    stage.player().create("pattern-king", "high-score")
    assert len(club.play_out()["rooms"]) == 28


def test_a_step_reads_and_writes_no_more_in_a_late_round(stage, monkeypatch):
    club, sizes = Club(stage, 12, "round-robin"), []
    monkeypatch.setattr(tournaments, "filed_rounds", None)
    rooms = {room for player in club.players.values() for room in player.updates}
    for _ in range(10):
        sizes.append(len(tournaments.find(stage.database, club.code).body))
        for room in rooms:
            next(it for it in club.players.values() if room in it.updates).ok("resign", room=room)
        stage.clock.advance(1)
        rooms = {list(player.updates)[-1] for player in club.players.values()}
    assert len(club.named("P0").updates) == 11 and max(sizes) < 1.05 * sizes[0]


def test_a_players_request_reads_no_earlier_round(stage, monkeypatch):
    club = Club(stage, 8, rounds=5)
    club.play_round()
    club.play_round()
    with monkeypatch.context() as patch:
        patch.setattr(tournaments, "filed_rounds", None)
        club.enter(stage.player(name="Late"))
        club.named("P0").ok("withdraw", tournament=club.code)
    club.organise("end_tournament")
    assert (club.statuses()["P0"], club.points()["P0"]) == ("withdrawn", 2)


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize("remedy", ["organiser", FLOOD, "198.51.100.0/24"])
def test_a_flood_of_guests_is_cleared_in_one_act(make_stage, remedy, started):
    stage = make_stage(tournament_entrants=8)
    club, guests = Club(stage, 2, rounds=3, start=False), [stage.player(FLOOD) for _ in range(7)]
    for guest in guests[:6]:
        guest.ok("enter", tournament=club.code)
    if started:
        club.start()
    assert stage.player().error("enter", tournament=club.code) == "room_full"
    if remedy == "organiser":
        club.organise("remove_entrant", player=guests[0].id, same_address=True)
        guests[6].ok("enter", tournament=club.code)
        assert len(club.page()["applicants"]) == 1
    else:
        if remedy == FLOOD:
            club.restart()
        admin(stage, "ban", subject=remedy)
        stage.clock.advance(1)
    club.enter(stage.player(name="P2"))
    assert [name for name, it in club.statuses().items() if it == "entered"] == ["P0", "P1", "P2"]


def test_a_flood_of_applicants_keeps_nobody_from_applying(make_stage):
    stage = make_stage(tournament_entrants=4)
    club = Club(stage, 0, start=False, approval=True)
    replies = [stage.player(FLOOD).ask("enter", tournament=club.code) for _ in range(5)]
    assert [reply.get("code") for reply in replies] == [None] * 4 + ["room_full"]
    club.enter(stage.player(name="Ada"))
    club.organise("edit_tournament", approval=False)
    assert "Ada" in club.points()


def test_a_quota_promises_nothing_for_waiting(make_stage):
    club = Club(make_stage(tournaments_per_player=1), 0, start=False)
    error = club.organiser.ask(
        "create_tournament", title="Two", game="pattern-king", format="swiss"
    )
    assert error["message"].endswith(": end one")
