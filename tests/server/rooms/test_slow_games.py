"""Games with no clock between players who are seldom there together (R2, R3)."""

import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.tools.verify import verify
from tests.server.play import KING, come_back, king_move, on_turn, result, seated_pair

DAY = 86_400


def invite(stage, how):
    """Opens a slow room for two players, who then both go."""
    ada, bo = stage.player(), stage.player()
    bo.close()
    if how == "link":
        room = ada.create(KING, "duel")
    else:
        room = ada.ok("challenge", player=bo.id, game=KING, slow=True)["room"]
    assert ada.until(room)["expires_ms"] == pytest.approx(7 * DAY * 1000, abs=100)
    ada.close()
    return room, ada, bo


@pytest.mark.parametrize("how", ["link", "challenge"])
def test_r2_a_slow_room_waits_outside_memory_and_starts_without_its_maker(stage, how):
    room, ada, bo = invite(stage, how)
    stage.clock.advance(3 * DAY)
    assert len(stage.app.rooms) == 0
    stage.restart(down_for=3 * DAY)
    assert len(stage.app.rooms) == 0
    bo = come_back(stage, bo)
    bo.ok("watch", room=room)
    assert bo.updates[room]["expires_ms"] == pytest.approx(DAY * 1000, abs=1000)
    told = [(it["room"], it["slow"]) for it in bo.heard if it["type"] == "challenged"]
    assert told == [(room, True)] * (how == "challenge")
    bo.ok("join", room=room)
    assert (bo.updates[room]["status"], bo.updates[room]["clock_ms"]) == ("playing", None)
    bo.close()
    stage.clock.advance(2 * DAY)
    (game,) = come_back(stage, ada).ok("agenda")["games"]
    assert (game["status"], game["busy"], game["expires_ms"]) == ("playing", False, None)


@pytest.mark.parametrize("how", ["link", "challenge"])
def test_r2_a_slow_room_closes_after_seven_days_though_nobody_opens_it(stage, how):
    _, ada, _ = invite(stage, how)
    stage.clock.advance(7 * DAY - 60)
    ada = come_back(stage, ada)
    assert len(ada.ok("agenda")["games"]) == 1
    stage.clock.advance(80)
    agenda = ada.ok("agenda")
    assert (agenda["games"], agenda["offers"], len(stage.app.rooms)) == ([], [], 0)
    assert [news["kind"] for news in agenda["news"]] == ["expired"] * (how == "challenge")


def test_a_slow_challenge_is_to_a_game_with_no_clock_and_outlasts_a_timed_game(stage):
    _, ada, _ = seated_pair(stage)
    bo = stage.player()
    slow = {"player": bo.id, "slow": True}
    assert ada.error("challenge", game="hidden-patterns", **slow) == "malformed"
    assert ada.error("challenge", game=KING, options={"turn_seconds": 60}, **slow) == "malformed"
    room = ada.ok("challenge", game=KING, **slow)["room"]
    ada.ok("join", room=stage.player().create())
    assert ada.ok("challenge", game=KING, **slow)["room"] == room
    bo.ok("join", room=room)
    assert ada.updates[room]["status"] == "playing"


@pytest.mark.parametrize("request_", ["block", "allow_challenges", "delete_player"])
def test_a_slow_challenge_closes_when_it_can_no_longer_be_accepted(stage, request_):
    room, ada, bo = invite(stage, "challenge")
    fields = {"block": {"player": ada.id}, "allow_challenges": {"allow": False}}
    come_back(stage, bo).ok(request_, **fields.get(request_, {}))
    stage.clock.advance(1)
    ada = come_back(stage, ada)
    ada.ok("watch", room=room)
    assert ada.updates[room]["status"] == "over"


def test_r3_after_fourteen_days_without_a_move_the_other_may_end_the_game(stage):
    room, *players = seated_pair(stage, KING, "duel")
    waiter, idler = on_turn(room, *players)
    stage.clock.advance(5 * DAY)
    assert king_move(waiter, room)["end_ms"] == pytest.approx(14 * DAY * 1000, abs=100)
    for _ in range(2):
        stage.restart(down_for=7 * DAY - 30)
    waiter, idler = come_back(stage, waiter, room), come_back(stage, idler, room)
    assert waiter.updates[room]["end_ms"] == pytest.approx(60_000, abs=1000)
    assert waiter.error("end_game", room=room) == "illegal"
    stage.clock.advance(60)
    assert idler.error("end_game", room=room) == "illegal"
    assert stage.player().error("end_game", room=room) == "not_seated"
    waiter.ok("end_game", room=room)
    assert (result(idler, room)["reason"], result(idler, room)["winners"]) == ("stalled", [])
    verify(msgspec.json.encode(read_finished(stage.database, room, None, "").record()), None)


def test_who_opens_a_slow_game_gets_what_they_may_see_of_the_opponents_turn(stage):
    room, *players = seated_pair(stage, KING, "duel")
    mover, other = on_turn(room, *players)
    for _ in range(6):
        for player in (mover, other):
            player.act(room, "draw_goal")
    seen = len(other.heard)
    mover.act(room, "burn", slot=0)
    mover.act(room, "draw_tile")
    mover.act(room, "place", cell=0)
    live = [event for update in other.heard[seen:] for event in update.get("events", ())]
    stage.restart()
    assert "last_turn" not in come_back(stage, mover, room).updates[room]
    assert come_back(stage, other, room).updates[room]["last_turn"] == live
    assert len(live) >= 3
