"""Who is busy, and when a game may start (R7)."""

import pytest

from patternhall.server.store import busy
from tests.server.play import (
    KING,
    admin,
    come_back,
    king_move,
    on_turn,
    queue_both,
    quick_pair,
    result,
    run_board,
    seated_pair,
)
from tests.server.tournaments.club import Club

LONG_TURNS = {"turn_seconds": 600}


def status(stage, player, room, after=2):
    stage.clock.advance(after)
    return player.updates[room]["status"]


def listed(player):
    return [line["room"] for line in player.ok("lobby", status="waiting")["rooms"]]


def make_busy(stage, person):
    room = stage.player().create(KING, "duel", options=LONG_TURNS)
    person.ok("join", room=room)
    assert status(stage, person, room) == "playing"
    return room


def busy_among(stage, *players):
    found = busy.among(stage.database, [player.id for player in players])
    return [player.id in found for player in players]


def test_r7_only_a_clock_against_another_player_makes_a_person_busy(stage):
    room, ada, bo = seated_pair(stage)
    _, *slow = seated_pair(stage, KING, "duel")
    _, *bots = quick_pair(stage, bot=True)
    alone = stage.player()
    alone.create(seats=["me", "ai:easy"])
    alone.create(mode="practice")
    assert busy_among(stage, ada, bo, *slow, *bots, alone) == [True] * 2 + [False] * 5
    ada.ok("resign", room=room)
    assert busy_among(stage, ada, bo) == [False, False]


def test_r7_a_racer_is_free_once_their_own_run_is_over(stage):
    racers = ada, bo, cy = [stage.player() for _ in range(3)]
    room = ada.create(mode="race", seats=["me", "open", "open"])
    for racer in (bo, cy):
        racer.ok("join", room=room)
    run_board(stage, ada, room)
    assert busy_among(stage, *racers) == [False, True, True]
    bo.ok("resign", room=room)
    assert busy_among(stage, *racers) == [False, False, True]


@pytest.mark.parametrize(("bot", "games"), [(False, 1), (True, 3)])
def test_r7_of_challenges_that_are_accepted_at_once_a_person_gets_one(stage, bot, games):
    ada, others = stage.player(bot=bot), [stage.player() for _ in range(4)]
    rooms = [ada.ok("challenge", player=other.id, game=KING)["room"] for other in others]
    for other, room in zip(others[:3], rooms, strict=False):
        other.send("join", room=room)
    statuses = [status(stage, ada, room) for room in rooms]
    assert statuses == ["playing"] * games + (["waiting"] if bot else ["over"] * 3)


def test_r7_a_public_room_waits_unlisted_while_its_creator_is_busy_even_through_a_restart(stage):
    ada, bo, cy = (stage.player() for _ in range(3))
    room = ada.create(public=True)
    assert listed(cy) == [room]
    rated = queue_both(stage, ada, bo)
    assert listed(cy) == []
    cy.ok("join", room=room)
    stage.restart()
    ada, cy = come_back(stage, ada, room, rated), come_back(stage, cy, room)
    assert status(stage, cy, room) == "waiting"
    ada.ok("resign", room=rated)
    assert status(stage, cy, room) == "playing"


def test_r7_a_public_room_gets_back_the_seat_of_a_stranger_who_left(stage):
    ada, bo = stage.player(), stage.player()
    room, other = ada.create(public=True), make_busy(stage, ada)
    bo.ok("join", room=room)
    bo.close()
    ada.ok("resign", room=other)
    assert (status(stage, ada, room, after=55), listed(ada)) == ("waiting", [])
    assert (status(stage, ada, room, after=5), listed(ada)) == ("waiting", [room])


def test_r7_a_link_waits_for_the_friend_who_dropped_off(stage):
    ada, bo = stage.player(), stage.player()
    room = ada.create()
    ada.close()
    bo.ok("join", room=room)
    bo.close()
    ada = come_back(stage, ada, room)
    assert ada.error("start", room=room) == "illegal"
    assert status(stage, ada, room, after=1000) == "waiting"
    come_back(stage, bo, room)
    assert status(stage, ada, room) == "playing"


def test_r7_a_persons_own_request_starts_a_second_clock(stage):
    ada, bo = stage.player(), stage.player()
    make_busy(stage, ada)
    make_busy(stage, ada)
    assert status(stage, ada, queue_both(stage, ada, bo)) == "playing"
    cy, own = stage.player(), ada.create()
    cy.ok("join", room=own)
    ada.ok("join", room=own)
    assert status(stage, ada, own) == "waiting"
    ada.ok("start", room=own)
    assert status(stage, ada, own) == "playing"


@pytest.mark.parametrize("lead_ms", range(0, 45, 5))
def test_r7_a_search_ends_with_a_game_that_starts_while_it_is_being_stored(stage, lead_ms):
    ada, bo, cy = (stage.player() for _ in range(3))
    room = ada.create()
    ada.send("queue", game=KING)
    stage.clock.advance(lead_ms / 1000)
    bo.ok("join", room=room)
    stage.clock.advance(1)
    cy.ok("queue", game=KING)
    stage.clock.advance(30)
    assert list(ada.updates) == [room]


def test_r7_becoming_busy_withdraws_a_rematch_offer_but_not_one_made_since(stage):
    room, ada, bo = seated_pair(stage)
    ada.ok("resign", room=room)
    offer = ada.ok("rematch", room=room)["room"]
    other = make_busy(stage, ada)
    assert result(ada, offer)["reason"] == "closed"
    offer = ada.ok("rematch", room=room)["room"]
    bo.ok("rematch", room=room)
    assert status(stage, bo, offer) == "waiting"
    ada.ok("resign", room=other)
    assert status(stage, bo, offer) == "playing"


def test_r7_a_full_race_waits_for_a_busy_racer_until_its_creator_starts_it(stage):
    ada, bo, cy = (stage.player() for _ in range(3))
    room = ada.create(mode="race", seats=["me", "open", "open"])
    bo.ok("join", room=room)
    make_busy(stage, bo)
    cy.ok("join", room=room)
    assert status(stage, ada, room) == "waiting"
    ada.ok("start", room=room)
    assert status(stage, ada, room) == "playing"


@pytest.mark.parametrize(("finishes", "waits"), [(True, 2), (False, 200)])
def test_r7_a_tournaments_game_waits_a_while_for_a_busy_entrant(stage, finishes, waits):
    club = Club(stage, 4, "round-robin", start=False)
    entrant = club.named("P0")
    other = make_busy(stage, entrant)
    club.start()
    assert len(club.live()) == 1
    stage.clock.advance(100)
    assert list(entrant.updates) == [other]
    if finishes:
        entrant.ok("resign", room=other)
    stage.clock.advance(waits + 1)
    assert len(entrant.updates) == 2


def test_a_block_holds_between_any_two_seats_whenever_it_was_made(stage):
    ada, bo, cy, di = (stage.player() for _ in range(4))
    room = ada.create(mode="race", seats=["me", "open", "open", "open"])
    bo.ok("join", room=room)
    cy.ok("block", player=bo.id)
    assert cy.error("join", room=room) == "forbidden"
    di.ok("join", room=room)
    bo.ok("block", player=di.id)
    ada.ok("start", room=room)
    assert [seat["id"] for seat in ada.updates[room]["seats"]] == [ada.id, bo.id]


@pytest.mark.parametrize("lead_ms", range(0, 50, 5))
@pytest.mark.parametrize("how", ["deleted", "banned"])
def test_nobody_who_is_gone_is_left_in_a_running_game(stage, how, lead_ms):
    ada, bo = stage.player(), stage.player()
    phone = stage.player(token=bo.token)
    room = ada.ok("challenge", player=bo.id, game=KING)["room"]
    stage.clock.later(lead_ms / 1000, lambda: phone.send("join", room=room))
    if how == "deleted":
        bo.ok("delete_player")
    else:
        admin(stage, "ban", subject=bo.id, reason="")
    assert status(stage, ada, room) != "playing"


def test_r2_with_long_turns_it_takes_a_whole_turn_of_ones_own_to_abandon_a_game(stage):
    room, *players = seated_pair(stage, KING, "duel", options=LONG_TURNS)
    mover, leaver = on_turn(room, *players)
    leaver.close()
    assert status(stage, mover, room, after=500) == "playing"
    king_move(mover, room)
    assert status(stage, mover, room, after=590) == "playing"
    come_back(stage, leaver, room).close()
    assert status(stage, mover, room, after=20) == "playing"
    king_move(mover, room)
    assert status(stage, mover, room, after=599) == "playing"
    assert status(stage, mover, room) == "over"
    assert result(mover, room)["reason"] == "abandoned"
    assert result(mover, room)["winners"] == [mover.updates[room]["seat"]]


@pytest.mark.parametrize(("back_after", "winners"), [(1300, 1), (1900, 0)])
def test_r2_if_both_miss_a_whole_long_turn_nobody_wins(stage, back_after, winners):
    room, *players = seated_pair(stage, KING, "duel", options=LONG_TURNS)
    first, _ = on_turn(room, *players)
    stage.clock.advance(1)
    for player in players:
        player.close()
    stage.clock.advance(back_after)
    first = come_back(stage, first, room)
    ending = result(first, room)
    assert ending["reason"] == "abandoned"
    assert ending["winners"] == [first.updates[room]["seat"]] * winners


def test_r7_a_game_that_cannot_be_read_leaves_nobody_busy(stage):
    ada = stage.player()
    make_busy(stage, ada)
    stage.database.execute("UPDATE log_rows SET body = x'c1'")
    stage.restart()
    ada = come_back(stage, ada)
    room = ada.create()
    stage.player().ok("join", room=room)
    assert status(stage, ada, room) == "playing"
