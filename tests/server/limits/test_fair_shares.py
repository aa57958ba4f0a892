"""Nobody can take the server from the others. All but a few of these run at the default limits."""

import re
from collections import Counter
from random import Random

import pytest

from patternhall.server.base.clock import DAY_MS, iso_time
from patternhall.server.base.ids import new_code
from patternhall.server.config.settings import LIMITS, Settings
from patternhall.server.limits.rates import over_limit
from patternhall.server.store.interface import READERS
from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    drafted,
    guess,
    long_game,
    outcomes,
    restart,
    steps_taken,
    think_for_the_budget,
)
from tests.server.play import KING, come_back, king_move, seated_pair

pytestmark = pytest.mark.long


def count_reads(stage):
    """How many reads were under way as each began."""
    read, under_way, seen = stage.store.read, [], []

    def counted(work):
        under_way.append(None)
        seen.append(len(under_way))
        return read(work).addBoth(lambda outcome: (under_way.pop(), outcome)[1])

    stage.store.read = counted
    return seen


def seconds_for(stage, ask):
    began = stage.clock.now()
    ask()
    return stage.clock.now() - began


# Look-ups.


def test_a_long_game_costs_what_is_shown_of_it(make_stage):
    stage = make_stage(store_delay=0)
    player = stage.player()
    short, long = (long_game(stage.clock, player, restarts) for restarts in (100, 1000))

    def cost(request, room, **fields):
        return steps_taken(stage, lambda: player.ask(request, room=room, **fields))

    assert player.error("review", room=long) == "forbidden"
    assert cost("review", long) <= cost("review", short) + 1
    page = cost("replay", short, start=50, limit=20)
    for start in (0, 500, 990):
        assert cost("replay", long, start=start, limit=20) < 3 * page
    for start in (0, 12, 13, 14, 777, 1012, 1013, 1014):
        page = player.ok("replay", room=long, start=start, limit=1)
        assert page["total"] == 1014
        restarts = [step["view"]["restarts"] for step in page["steps"]]
        assert restarts == [min(max(0, start - 12), 1000)][: 1014 - start]


def test_a_replay_is_charged_by_its_length(make_stage):
    stage = make_stage(store_delay=0, queries_per_minute=20)
    room = long_game(stage.clock, stage.player(), 100)
    served = []
    for limit in (5, 100):
        reader = stage.player()
        asked = [reader.send("replay", room=room, limit=limit) for _ in range(10)]
        served.append(outcomes(reader, asked)["ok"])
    assert served == [10, 4]


def test_look_ups_are_dropped_with_their_sender(stage):
    room, first, _ = seated_pair(stage, KING, "duel")
    first.ok("resign", room=room)
    greedy, reads = stage.player(GREEDY), count_reads(stage)
    for _ in range(100):
        greedy.send("review", room=room)
    greedy.close()
    stage.clock.advance(5)  # The look for expired rooms comes later.
    assert len(reads) == 1
    assert stage.metric("errors_total", code="unavailable") == 0


def test_look_ups_leave_a_reader_free_and_take_turns_by_address(stage):
    crowd = [stage.player(f"192.0.2.{number % 4}") for number in range(40)]
    bystander, reads = stage.player(OTHER), count_reads(stage)
    for player in crowd:
        for _ in range(20):
            player.send("history")
    stage.clock.advance(0.1)
    assert max(reads) == READERS - 1
    assert seconds_for(stage, lambda: come_back(stage, bystander)) == pytest.approx(0.01)
    assert seconds_for(stage, lambda: bystander.ok("profile")) < 0.031


def test_an_address_keeps_a_reader_busy_for_a_fifth_of_the_time(stage):
    crowd, reads = [stage.player(GREEDY) for _ in range(10)], count_reads(stage)
    for player in crowd:
        for _ in range(200):
            player.send("leaderboard", game=KING)
    stage.clock.advance(10)
    before = len(reads)
    stage.clock.advance(10)
    assert len(reads) - before == pytest.approx(10 / 5 / stage.store.delay, abs=2)


# Workers.


def crowd_the_workers(stage, leave):
    think_for_the_budget(stage)
    for _ in range(5):
        greedy = stage.player(GREEDY)
        for _ in range(20):
            greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
        if leave:
            greedy.close()
    stage.clock.advance(2)
    assert stage.app.jobs.depth > 90


@pytest.mark.parametrize("leave", [True, False])
@pytest.mark.parametrize("address", [OTHER, GREEDY])
def test_a_hundred_hard_duels_think_less_and_nobody_is_refused(make_stage, leave, address):
    stage = make_stage(workers=2)
    crowd_the_workers(stage, leave)
    assert max(worker.seen[-1].budget_ms for worker in stage.workers) <= 50
    player = stage.player(address)
    player.create(seats=["me", "ai:easy"])
    room = player.create(KING, "high-score")
    assert seconds_for(stage, lambda: player.ok("hint", room=room)) < 0.6
    (hint,) = (j for w in stage.workers for j in w.seen if j.task.mode == "high-score")
    assert hint.budget_ms == (20 if address == GREEDY and not leave else 500)
    assert stage.metric("ai_fallbacks_total") == 0


def test_a_room_that_nobody_watches_waits_for_people(make_stage):
    stage = make_stage(workers=1)
    think_for_the_budget(stage)
    absent = stage.player(OTHER)
    absent.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    absent.close()
    players = [stage.player() for _ in range(5)]
    rooms = [player.create(KING, "high-score") for player in players]
    stage.clock.advance(1)
    before = len(stage.workers[0].seen)
    asked = [player.send("hint", room=room) for player, room in zip(players, rooms, strict=True)]
    assert all(player.reply(id)["type"] == "ok" for player, id in zip(players, asked, strict=True))
    assert [job.task.mode for job in stage.workers[0].seen[before:]][:5] == ["high-score"] * 5


def test_a_waiting_turn_goes_ahead_once_somebody_watches(make_stage):
    stage = make_stage(workers=1)
    think_for_the_budget(stage)
    absent, greedy = stage.player(OTHER), stage.player(GREEDY)
    for _ in range(15):
        greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    room = absent.create(KING, "duel", seats=["ai:easy", "ai:easy"])
    absent.close()
    stage.clock.advance(2)
    assert {job.task.level for job in stage.workers[0].seen} == {"hard"}
    stage.player(OTHER).ok("watch", room=room)
    stage.clock.advance(0.6)
    assert "easy" in {job.task.level for job in stage.workers[0].seen}


def test_one_address_leaves_the_last_worker_free_for_the_next_to_come(make_stage):
    stage = make_stage(workers=2)
    think_for_the_budget(stage)
    greedy, bystander = stage.player(GREEDY), stage.player(OTHER)
    for _ in range(3):
        greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    room = bystander.create(KING, "high-score")
    stage.clock.advance(2)
    assert (stage.app.jobs.running, stage.app.jobs.depth) == (1, 2)
    bystander.send("hint", room=room)
    assert (stage.app.jobs.running, stage.app.jobs.depth) == (2, 2)


def test_hints_are_dropped_with_their_sender(stage):
    think_for_the_budget(stage)
    greedy = stage.player(GREEDY)
    room = greedy.create(KING, "high-score")
    for _ in range(20):
        greedy.send("hint", room=room)
    greedy.close()
    stage.clock.advance(30)
    assert (len(stage.workers[0].seen), stage.app.jobs.depth) == (1, 0)


def test_an_address_pays_for_each_ai_seat(make_stage):
    stage = make_stage(workers=0, ai_lag_ms=60_000, store_delay=0)
    player, seats = stage.player(GREEDY), ["ai:easy"] * 64
    asked = [
        player.send("create", game="hidden-patterns", mode="race", seats=seats) for _ in range(8)
    ]
    assert outcomes(player, asked) == {"ok": 5, "address_rooms_per_minute": 3}


# Rooms in memory.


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


# Wrong codes.


@pytest.mark.parametrize("request_type", ["watch", "resign", "replay", "review"])
def test_wrong_codes_in_one_write(make_stage, request_type):
    stage, rng = make_stage(store_delay=0.001), Random(1)
    private = stage.player(OTHER).create()
    guessers = [stage.player(GREEDY) for _ in range(3)]
    asked = [guess(guesser, rng, 150, request_type) for guesser in guessers]
    lucky = guessers[0].send(request_type, room=private)
    answers = sum(map(outcomes, guessers, asked), Counter())
    assert answers["no_room"] == 120
    assert guessers[0].reply(lucky)["limit"] == "wrong_codes_per_minute"


def test_wrong_links_at_once(stage):
    guessers = [stage.connect(GREEDY) for _ in range(200)]
    asked = [[guesser.send("hello", link="ABCDEFGH")] for guesser in guessers]
    assert sum(map(outcomes, guessers, asked), Counter())["bad_token"] == 120


def test_requests_behind_an_unchecked_code_keep_their_order(stage):
    owner = stage.player()
    room = owner.create(KING, "duel")
    guest = stage.player()
    guess(guest, Random(1), 30)
    asked = [guest.send(request, room=room) for request in ("join", "resign", "leave")]
    assert outcomes(guest, asked) == {"ok": 3}
    assert guest.session.following == {}


# Moves, frames and connections.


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


def test_a_school_of_250_meets_no_limit(make_stage):
    stage = make_stage(store_delay=0.001, workers=2)
    think_for_the_budget(stage)
    teacher = stage.player(OTHER)
    lesson = teacher.create(KING, "high-score")
    teacher.close()
    pupils = [stage.player() for _ in range(250)]

    def everyone(request, fields=lambda pupil: {}):
        asked = [[pupil.send(request, **fields(pupil))] for pupil in pupils]
        assert sum(map(outcomes, pupils, asked), Counter()) == {"ok": 250}
        stage.clock.advance(1)

    def own_room(pupil):
        return {"room": list(pupil.updates)[-1]}

    for request in ("profile", "daily", "lobby", "history"):
        everyone(request)
    everyone("watch", lambda _: {"room": lesson})
    everyone("create", lambda _: {"game": KING, "mode": "high-score"})
    for number in range(1, 13):
        move = {"prompt": number, "action": {"type": "pick_goal", "slot": 0}}
        everyone("act", lambda pupil, move=move: own_room(pupil) | move)
    everyone("hint", own_room)


# The lobby.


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


@pytest.mark.parametrize("request_type", ["tournament", "enter"])
def test_wrong_tournament_codes_in_one_write(make_stage, request_type):
    stage, rng = make_stage(store_delay=0), Random(1)
    guessers = [stage.player(GREEDY) for _ in range(5)]
    asked = [[g.send(request_type, tournament=new_code(rng)) for _ in range(40)] for g in guessers]
    assert sum(map(outcomes, guessers, asked), Counter())["no_room"] == 120


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_says_why_in_a_players_words(name):
    reason = over_limit(Settings(), name).error.reason
    assert re.fullmatch(r"[A-Z][A-Za-z ,.']+\.", reason)
