"""Faults that other game servers have had, each tried with a slow store."""

import gc
from collections import Counter

import pytest
from msgspec import to_builtins
from twisted.internet.defer import Deferred

from patternhall.protocol.jobs import Choice, Outcome
from patternhall.server.history.archive import read_finished
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState
from tests.server.play import KING, come_back, on_turn, result, run_board, seated_pair


@pytest.fixture
def stage(make_stage):
    return make_stage(store_delay=0.25, unlimited=True)


def test_two_who_connect_at_once_are_both_seated_and_see_each_other(stage):
    room = stage.player().create(seats=["open", "open"])
    clients = [stage.connect() for _ in range(3)]
    for client in clients:
        client.send("hello")
    asked = [client.send("join", room=room) for client in clients]
    replies = [client.reply(request) for client, request in zip(clients, asked, strict=True)]
    assert [reply.get("seat", reply.get("code")) for reply in replies] == [0, 1, "room_full"]
    for client in clients[:2]:
        assert [seat["connected"] for seat in client.updates[room]["seats"]] == [True, True]


def test_one_who_drops_while_joining_is_seated_but_not_connected(stage):
    creator, guest = stage.player(), stage.player()
    room = creator.create()
    guest.send("join", room=room)
    guest.close()
    stage.clock.advance(1)
    assert [seat["connected"] for seat in creator.updates[room]["seats"]] == [True, False]
    assert result(creator, room)["reason"] == "abandoned"


@pytest.mark.parametrize(("returns", "status"), [(True, "playing"), (False, "over")])
def test_a_wrong_token_neither_takes_nor_keeps_a_seat(stage, returns, status):
    room, dropper, other = seated_pair(stage)
    dropper.close()
    stage.clock.advance(30)
    assert stage.connect().error("hello", token=dropper.token[:-1]) == "bad_token"
    if returns:
        assert come_back(stage, dropper, room).updates[room]["seat"] == 0
    stage.clock.advance(30.5)
    assert other.updates[room]["status"] == status


def leftovers(stage):
    gc.collect()
    kinds = Counter(type(thing) for thing in gc.get_objects())
    app = stage.app
    jobs = app.jobs.depth + app.jobs.running
    counts = len(app.rooms), len(app.lobby), len(app.connections), stage.clock.pending, jobs
    return *counts, kinds[Room], kinds[RoomState]


@pytest.mark.long
def test_a_thousand_rooms_abandoned_in_every_phase_leave_nothing_behind(stage):
    stage.workers[0].think = lambda job: Outcome(job.id, Choice({}, 5000), 1)
    stage.clock.advance(1)
    before = leftovers(stage)
    kinds = [
        {"mode": "show"},
        {"mode": "show", "seats": ["me", "ai:hard"]},
        {"mode": "race", "seats": ["me", "ai:easy", "open"]},
        {"mode": "race", "seats": ["me", "ai:easy"]},
        {"mode": "practice"},
        {"mode": "daily"},
        {"game": KING, "mode": "duel"},
        {"game": KING, "mode": "duel", "seats": ["me", "ai:easy"]},
        {"game": KING, "mode": "duel", "seats": ["me", "ai:easy"], "public": False},
        {"game": KING, "mode": "high-score"},
    ]
    phases = set()

    def abandon(player):
        phases.update((u["view"] or {}).get("phase") for u in player.updates.values())
        player.close()

    for number in range(100):
        player = stage.player()
        for kind in kinds:
            asked = player.send("create", **{"game": "hidden-patterns", "public": True, **kind})
        if number % 10 == 9:
            solo = player.reply(asked)["room"]
            for prompt in range(1, 13):
                player.send("act", room=solo, prompt=prompt, action={"type": "draw_goal"})
        stage.clock.later(number**1.6 / 4, lambda player=player: abandon(player))
    stage.clock.advance(2500)
    assert phases >= {None, "countdown", "turn", "reveal", "search", "draft", "place", "over"}
    assert stage.database.execute("SELECT count(*) FROM rooms").fetchone() == (1000,)
    assert leftovers(stage) == before


@pytest.mark.parametrize("after", [0, 0.1, 0.25, 0.3])
def test_a_join_while_the_room_closes_gets_a_clean_answer_and_leaves_no_ghost(stage, after):
    creator, guest = stage.player(), stage.player()
    room = creator.create(public=True)
    creator.send("resign", room=room)
    creator.close()
    stage.clock.advance(after)
    assert guest.error("join", room=room) == "room_full"
    assert guest.ok("lobby")["rooms"] == []
    assert len(stage.app.rooms) == 0


def test_a_join_while_the_room_unloads_finds_the_last_move(stage):
    player = stage.player()
    twin, room = come_back(stage, player), player.create(KING, "high-score", public=True)
    player.send("act", room=room, prompt=1, action={"type": "draw_goal"})
    player.close()
    for _ in range(4):
        twin.send("join", room=room)
        asked = twin.send("leave", room=room)
        stage.clock.advance(0.2)
    twin.reply(asked)
    assert {m["prompt"]["number"] for m in twin.heard if m["type"] == "update"} == {2}
    assert twin.ok("lobby")["rooms"] == []


def close_as_operator(stage, room, *_):
    command = f'{{"type": "close", "room": "{room}"}}'.encode()
    Deferred.fromCoroutine(stage.app.admin.run(command))


def finish_race(stage, room, first, second):
    run_board(stage, first, room)
    second.act(room, "give_up")


PRIVATE_DUEL = {"game": KING, "mode": "duel", "public": False, "options": {"turn_seconds": 60}}
ENDINGS = {
    "played out": ({"public": False}, lambda *_: None, "finished"),
    "resigned": ({}, lambda _, room, a, b: a.send("resign", room=room), "resigned"),
    "both resign": ({}, lambda _, r, *both: [p.send("resign", room=r) for p in both], "resigned"),
    "abandoned": ({"public": False}, lambda _, room, a, b: b.close(), "abandoned"),
    "aborted": ({}, lambda *_: None, "aborted"),
    "deleted": ({}, lambda _, room, a, b: b.send("delete_player"), "resigned"),
    "closed": ({}, close_as_operator, "closed"),
    "three timeouts": (PRIVATE_DUEL, lambda *_: None, "timeout"),
    "race run": ({"mode": "race"}, finish_race, "finished"),
    "race run out": ({"mode": "race"}, lambda *_: None, "timeout"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_ending_gives_one_result_on_which_all_agree(stage, ending):
    kind, end, reason = ENDINGS[ending]
    room, first, second = seated_pair(stage, **{"public": True, **kind})
    on_turn(room, first, second)
    end(stage, room, first, second)
    final = result(first, room)
    stage.clock.advance(3600)
    events = [event["type"] for message in first.heard for event in message.get("events", ())]
    assert (final["reason"], events.count("game_over")) == (reason, 1)
    assert first.ok("lobby")["rooms"] == []
    assert [game["result"] for game in first.ok("history")["games"]] == [final]
    record = read_finished(stage.database, room, None, "").record().result
    assert to_builtins(record) == final


def test_no_two_deals_are_the_same_across_rooms_rematches_and_a_restart(stage):
    player, deals = stage.player(), []
    for number in range(100):
        if number == 50:
            stage.restart()
            player = come_back(stage, player)
        room = player.create(*[(KING, "high-score"), ("hidden-patterns", "practice")][number % 2])
        for _ in range(2):
            player.ok("resign", room=room)
            deals.append(str(read_finished(stage.database, room, None, "").record().deal))
            room = player.ok("rematch", room=room)["room"]
    assert len(set(deals)) == 200
