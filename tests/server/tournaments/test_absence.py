"""No-shows, late entries, and leaving."""

import pytest

from tests.server.play import KING, admin, king_move, run_board
from tests.server.tournaments.club import Club

ARROWS = "hidden-patterns"


@pytest.mark.parametrize("game", [KING, ARROWS])
def test_one_who_is_away_forfeits_after_the_wait_and_is_dropped_after_two(stage, game):
    options = {"turn_seconds": 600} if game == KING else {}
    club = Club(stage, 4, "round-robin", game, start=False, options=options)
    away = club.named("P0")
    away.close()
    club.start()
    for number in (1, 2):
        (own,) = (each for each in club.live() if away.id in each["players"])
        (other,) = (each for each in club.live() if each != own)
        rival = next(club.players[id] for id in own["players"] if id != away.id)
        began = stage.clock.now()
        club.players[other["players"][0]].ok("resign", room=other["live"])
        if game == ARROWS:
            rival.act(own["live"], "pass")
        assert rival.until(own["live"], lambda update: update["result"])
        assert 58 < stage.clock.now() - began < 66
        stage.clock.advance(1)
        assert club.statuses()["P0"] == ("entered", "dropped")[number - 1]
    page = club.play_out()
    assert (club.points()["P0"], sum(club.points().values()), len(page["rooms"])) == (0, 3, 5)


def test_idling_at_the_board_is_a_no_show_too_and_two_score_nothing(stage):
    club = Club(stage, 2, game=ARROWS)
    stage.clock.advance(55)
    assert club.live()
    stage.clock.advance(12)
    (pairing,) = club.page()["pairings"]
    assert (pairing["points"], pairing["absent"]) == ([0, 0], pairing["players"])


def test_a_long_first_turn_is_no_no_show_for_either_seat(stage):
    club = Club(stage, 2, options={"turn_seconds": 180})
    (room,) = club.page()["rooms"]
    for _ in range(2):
        stage.clock.advance(170)
        king_move(next(p for p in club.players.values() if p.updates[room]["prompt"]), room)
    assert club.live()


def test_a_race_waits_for_no_absent_racer(stage):
    club = Club(stage, 2, "race", ARROWS)
    club.named("P1").close()
    run_board(stage, club.named("P0"), club.page()["rooms"][0])
    stage.clock.advance(70)
    assert (club.page()["status"], club.points()) == ("over", {"P0": 1, "P1": 0})


def test_a_race_waits_only_briefly_for_one_who_idles_at_the_board(stage):
    club = Club(stage, 2, "race", ARROWS)
    (race,) = club.live()
    run_board(stage, club.named("P0"), race["live"])
    stage.clock.advance(180)
    assert (club.page()["status"], club.points()) == ("over", {"P0": 1, "P1": 0})


def test_one_who_connects_late_is_sent_the_game_after_the_welcome(stage):
    club = Club(stage, 2, "round-robin", start=False)
    club.named("P0").close()
    club.start()
    back = stage.player(token=club.named("P0").token)
    back.until(club.page()["rooms"][0])
    assert [message["type"] for message in back.heard] == ["ok", "update"]


def test_a_swiss_takes_late_entries_until_its_last_round(stage):
    club = Club(stage, 3, rounds=2)
    late = club.enter(stage.player(name="Late"))
    assert not late.updates
    club.play_round()
    assert len(late.updates) == 1
    assert stage.player().error("enter", tournament=club.code) == "illegal"
    assert stage.player().error("enter", tournament=Club(stage, 4, "round-robin").code) == "illegal"


def test_withdrawing_forfeits_the_rest_of_a_match_but_not_the_game_under_way(stage):
    club = Club(stage, 2, games=5)
    club.named("P0").ok("withdraw", tournament=club.code)
    (pairing,) = club.play_out()["pairings"]
    assert (pairing["scores"], pairing["points"]) == ([1, 0], [0, 1])


def test_one_who_withdrew_is_not_paired_until_they_enter_again(stage):
    club = Club(stage, 6, rounds=3)
    leaver = club.named("P0")
    leaver.ok("withdraw", tournament=club.code)
    club.play_round()
    assert (len(leaver.updates), club.points()["P0"]) == (1, 1)
    club.enter(leaver)
    club.play_round()
    assert len(leaver.updates) == 2


def test_a_deleted_player_leaves_no_name_title_or_row(stage):
    club = Club(stage, 4, rounds=3)
    looker = stage.player()
    looker.ok("tournament", tournament=club.code, follow=True)
    for player in (club.named("P1"), club.organiser):
        player.ok("delete_player")
    stage.clock.advance(2)
    club.organiser = looker
    news = looker.heard[-1]
    assert (news["about"]["title"], news["about"]["status"]) == ("Tournament", "playing")
    assert club.statuses()["Deleted player"] == "withdrawn"
    assert stage.database.execute("SELECT count(*) FROM tournament_members").fetchone() == (3,)
    assert club.play_out()["about"]["ending"] == "finished"


def test_withdrawing_and_entering_again_does_not_undo_a_no_show(stage):
    club = Club(stage, 4, "round-robin", start=False, options={"turn_seconds": 600})
    away = club.named("P0")
    away.close()
    club.start()
    for status in ("entered", "dropped"):
        other = next(each for each in club.live() if away.id not in each["players"])
        club.players[other["players"][0]].ok("resign", room=other["live"])
        back = stage.player(token=away.token)
        back.ok("withdraw", tournament=club.code)
        back.ok("enter", tournament=club.code)
        back.close()
        stage.clock.advance(66)
        assert club.statuses()["P0"] == status


def test_a_ban_withdraws_an_entrant_and_calls_off_only_what_has_not_begun(stage):
    club = Club(stage, 4, rounds=2)
    later = club.organiser.ok("create_tournament", title="Later", game=KING, format="swiss")
    club.organise("pause_tournament")
    for player in (club.named("P0"), club.organiser):
        admin(stage, "ban", subject=player.id)
    stage.clock.advance(1)
    club.organiser = looker = stage.player()
    assert looker.ok("tournament", tournament=later["tournament"])["about"]["ending"] == "expired"
    assert (club.statuses()["P0"], club.points()["P0"]) == ("withdrawn", 0)
    assert club.play_out()["about"]["ending"] == "finished"
