"""Nobody can take the server's memory, the lobby or the places for tournaments from the others."""

from random import Random

import pytest

from patternhall.server.base.clock import DAY_MS, iso_time
from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    guess,
    outcomes,
)
from tests.server.play import KING

pytestmark = pytest.mark.long


def open_and_resign(player, count):
    rooms = []
    for _ in range(count):
        rooms.append(player.create())
        player.ok("resign", room=rooms[-1])
    return rooms


def test_finished_rooms_count_against_a_connection_and_the_oldest_gives_way(make_stage):
    stage = make_stage(rooms_per_connection=5)
    player = stage.player()
    live = player.create()
    rooms = open_and_resign(player, 12)
    assert {room.code for room in stage.app.rooms} == {live, *rooms[-4:]}
    player.ok("rematch", room=rooms[0])


def test_finished_rooms_count_against_an_address(make_stage):
    stage = make_stage(rooms_per_address=10)
    for _ in range(4):
        open_and_resign(stage.player(GREEDY), 12)
    assert len(stage.app.rooms) == 10 + 3 * 3


def test_finished_rooms_give_way_to_anyones_new_game(make_stage):
    stage = make_stage(live_rooms=5)
    rooms = open_and_resign(stage.player(GREEDY), 5)
    new = stage.player(OTHER).create()
    assert {room.code for room in stage.app.rooms} == {new, *rooms[1:]}


def test_an_address_keeps_so_many_unfinished_rooms_in_memory(make_stage):
    stage = make_stage(rooms_per_address=4)
    greedy = stage.player(GREEDY)
    rooms = [greedy.create(mode="practice") for _ in range(4)]
    greedy.close()
    greedy = stage.player(GREEDY, token=greedy.token)
    assert greedy.ask("create", game=KING, mode="duel")["limit"] == "rooms_per_address"
    greedy.ok("resign", room=rooms[0])
    greedy.create()
    stage.player(GREEDY).create()
    stage.player(OTHER).create()


@pytest.mark.parametrize("limit", ["rooms_per_connection", "rooms_per_address"])
def test_the_limits_on_following_hold_for_requests_that_come_at_once(make_stage, limit):
    stage = make_stage(**{limit: 5})
    rooms = []
    for _ in range(9):
        owner = stage.player(OTHER)
        rooms.append(owner.create(KING, "high-score"))
        owner.close()
    greedy = stage.player(GREEDY)
    assert outcomes(greedy, guess(greedy, Random(1), 5)) == {"no_room": 5}
    asked = [greedy.send("watch", room=room) for room in rooms]
    assert outcomes(greedy, asked) == {"ok": 5, limit: 4}


@pytest.mark.parametrize(("guests", "shown"), [(1, 3), (60, 10)])
def test_nobody_crowds_others_off_the_lobby(stage, guests, shown):
    others = {stage.player(f"198.51.100.{number}").create(public=True) for number in range(39)}
    others.add(stage.player(OTHER).create(KING, "duel", seats=["me", "ai:easy"], public=True))
    for _ in range(guests):
        greedy = stage.player(GREEDY)
        for _ in range(max(1, 50 // guests)):
            greedy.create(seats=["open", "open"], public=True)
    page = [listing["room"] for listing in stage.player(OTHER).ok("lobby")["rooms"]]
    assert set(page[shown : shown + 40]) == others


def test_tournaments_that_start_much_later_cannot_take_every_place(make_stage):
    stage = make_stage(live_tournaments=6)
    cup = {"title": "Cup", "game": KING, "format": "swiss"}
    later = iso_time(stage.clock.wall_ms() + 29 * DAY_MS)
    greedy = stage.player(GREEDY)
    asked = [greedy.send("create_tournament", **cup, starts_at=later) for _ in range(5)]
    assert outcomes(greedy, asked) == {"ok": 2, "live_tournaments": 3}
    stage.player(OTHER).ok("create_tournament", **cup)
