"""A crash at any moment loses no result and makes no game twice."""

from itertools import count

from tests.server.tournaments.club import Club


def stored_rooms(stage):
    return sorted(code for (code,) in stage.database.execute("SELECT code FROM rooms"))


def test_a_crash_at_each_step_from_the_last_result_to_the_next_round(make_stage):
    for steps in count():
        stage = make_stage()
        club = Club(stage, 4, rounds=2)
        for pairing in club.live():
            club.players[pairing["players"][1]].ok("resign", room=pairing["live"])
        until = stage.clock.now() + 1
        if not all(stage.clock.step(until) for _ in range(steps)):
            break
        club.restart()
        stage.clock.advance(1)
        assert (sum(club.points().values()), len(club.live())) == (2, 2)
        assert all(len(player.updates) == 1 for player in club.players.values())
        assert sorted(club.play_out()["rooms"]) == stored_rooms(stage)
        assert len(stored_rooms(stage)) == 4
    assert steps > 4


def test_a_full_disk_or_a_drain_only_holds_the_round_up(stage):
    club = Club(stage, 4, start=False)
    club.organiser.ok("start_tournament", tournament=club.code)
    stage.store.full = True
    stage.clock.advance(5)
    stage.store.full = False
    stage.app.drain(True)
    stage.clock.advance(100)
    assert stored_rooms(stage) == []
    stage.app.drain(False)
    stage.clock.advance(2)
    assert sorted(pairing["live"] for pairing in club.live()) == stored_rooms(stage) != []


def test_an_outage_makes_nobody_a_no_show(stage):
    club = Club(stage, 2, game="hidden-patterns")
    stage.clock.advance(14)
    club.restart(down_for=300)
    stage.clock.advance(45)
    assert club.live()


def test_an_unreadable_game_does_not_hold_its_tournament_up(stage):
    club = Club(stage, 2, format="round-robin")
    stage.database.execute("UPDATE log_rows SET body = x'c1' WHERE seq = 0")
    club.restart()
    stage.clock.advance(10)
    assert club.page()["status"] == "over"
