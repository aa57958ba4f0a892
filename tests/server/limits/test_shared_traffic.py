"""Moves, frames and connections are limited for a player and for an address."""

from collections import Counter

import pytest

from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    drafted,
    outcomes,
    restart,
)
from tests.server.play import king_move

pytestmark = pytest.mark.long


def test_a_player_has_one_allowance_of_moves_on_any_number_of_connections(make_stage):
    stage = make_stage(store_delay=0)
    first = stage.player(GREEDY)
    twins = [stage.player(GREEDY, token=first.token) for _ in range(4)]
    rooms = [drafted(twin) for twin in twins]
    stage.clock.advance(10)
    asked = [restart(twin, room, 400) for twin, room in zip(twins, rooms, strict=True)]
    answers = sum(map(outcomes, twins, asked), Counter())
    assert answers["ok"] == pytest.approx(1000, abs=20)
    assert answers.keys() == {"ok", "moves_per_second"}


def test_an_address_has_one_allowance_and_its_modest_players_still_move(make_stage):
    stage = make_stage(store_delay=0)
    crowd = [stage.player(GREEDY) for _ in range(11)]
    rooms = [drafted(player) for player in crowd]
    pupil, room = crowd.pop(), rooms.pop()
    stage.clock.advance(10)
    asked = [restart(player, room, 300) for player, room in zip(crowd, rooms, strict=True)]
    answers = sum(map(outcomes, crowd, asked), Counter())
    assert answers["ok"] == pytest.approx(2300, abs=50)
    assert answers.keys() == {"ok", "address_moves_per_second"}
    for _ in range(8):
        king_move(pupil, room)


def test_a_move_costs_more_for_its_own_spectators_but_not_for_strangers(make_stage):
    stage, served = make_stage(store_delay=0, moves_per_second=10), []
    for address in (OTHER, GREEDY):
        player = stage.player(GREEDY)
        room = drafted(player)
        for _ in range(64):
            stage.player(address).ok("watch", room=room)
        stage.clock.advance(10)
        served.append(outcomes(player, restart(player, room, 100))["ok"])
    assert served == [100, 20]


def wrong_answers(stage, player, room, count):
    stage.clock.advance(10)
    first, action = player.prompted(room)["prompt"]["number"], {"type": "end"}
    return [player.send("act", room=room, prompt=first + n, action=action) for n in range(count)]


def test_a_log_cannot_grow_without_end_and_loading_it_is_charged(make_stage):
    stage = make_stage(store_delay=0, entries_per_room=600)
    player = stage.player(GREEDY)
    room = player.create(mode="practice")
    assert outcomes(player, wrong_answers(stage, player, room, 400)) == {"ok": 400}
    answers = outcomes(player, wrong_answers(stage, player, room, 200))
    assert (answers["ok"], answers["entries_per_room"]) == (197, 1)
    player.ok("resign", room=room)
    stage.clock.advance(10)
    for _ in range(33):  # Each load counts as 30 moves, of 1,000.
        player.ok("leave", room=room)
        last = player.ask("watch", room=room)
    answers = outcomes(player, [player.send("watch", room=room) for _ in range(10)])
    assert last["type"] == "ok"
    assert answers["moves_per_second"] >= 5


def test_frames_are_bounded_for_an_address_and_a_flood_is_closed(make_stage):
    stage = make_stage(address_messages_per_second=100)
    pupil, first, second = (stage.player(GREEDY) for _ in range(3))
    answers = outcomes(first, [first.send("ping") for _ in range(400)])
    assert answers.keys() == {"ok", "address_messages_per_second"}
    pupil.ok("ping")
    for _ in range(400):
        second.send("ping")
    assert second.closed[0] == 1008


def test_connections_and_repeated_hellos_are_bounded_for_an_address(make_stage):
    stage = make_stage(address_connections_per_minute=5)
    guesser = stage.connect(GREEDY)
    asked = [guesser.send("hello", token="wrong") for _ in range(8)]
    assert outcomes(guesser, asked) == {"bad_token": 5, "address_connections_per_minute": 3}
    assert stage.connect(GREEDY).closed[0] == 1013
    stage.player(OTHER)
