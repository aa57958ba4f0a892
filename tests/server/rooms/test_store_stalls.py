"""A store that stalls, or whose commits land though they seem to fail, costs nobody anything."""

import pytest

from patternhall.protocol.errors import unavailable
from patternhall.server.store import rooms
from tests.server.mishaps import doubt_next_commit, stall_next_commit
from tests.server.play import KING, hidden, on_turn, result, run_board, seated_pair


def send_act(player, room, **action):
    number = player.prompted(room)["prompt"]["number"]
    return player.send("act", room=room, prompt=number, action=action)


def test_r4_a_stalled_commit_does_not_eat_the_next_turn(stage):
    room, *players = seated_pair(stage)
    mover, waiter = on_turn(room, *players)
    stall_next_commit(stage, 25)
    mover.reply(send_act(mover, room, type="pass"))
    assert waiter.updates[room]["clock_ms"] == 10_000
    stage.clock.advance(9.9)
    assert waiter.act(room, "pass")["view"]["passes"] == 2


def test_h19_a_stall_does_not_count_in_a_run(stage):
    player = stage.player()
    room = player.create(mode="practice")
    square = hidden(player.prompted(room)["view"])[0]
    stall_next_commit(stage, 25)
    assert player.act(room, "answer", square=square)["view"]["time_ms"] < 100
    stage.clock.advance(2)
    assert 1_500 < player.act(room, "end")["view"]["time_ms"] - 20_000 < 2_100


@pytest.mark.parametrize(("back_after", "status"), [(50, "playing"), (61, "over")])
def test_r2_a_return_counts_from_its_arrival_however_slow_the_store(stage, back_after, status):
    room, *players = seated_pair(stage, KING, "duel", options={"turn_seconds": 60})
    mover, leaver = on_turn(room, *players)
    leaver.ok("leave", room=room)
    stall_next_commit(stage, 70)
    send_act(mover, room, type="draw_goal")
    stage.clock.advance(back_after)
    leaver.ok("watch", room=room)
    stage.clock.advance(1)
    assert leaver.updates[room]["status"] == status


def test_r6_a_stall_is_nobodys_idleness(stage):
    winner, mover, idle, late = (stage.player() for _ in range(4))
    room = winner.create(mode="race", seats=["me", "open", "open", "open"])
    for player in (mover, idle, late):
        player.ok("join", room=room)
    run_board(stage, winner, room)
    stage.clock.advance(10)
    late.act(room, "end")
    stage.clock.advance(100)
    stall_next_commit(stage, 30)
    send_act(mover, room, type="end")
    stage.clock.advance(15)
    send_act(late, room, type="end")
    stage.clock.advance(16)
    rivals = winner.updates[room]["view"]["rivals"]
    assert [rival["finished"] for rival in rivals] == [False, False, False]


def test_r2_a_spectator_does_not_decide_a_game_that_both_have_left(stage):
    room, first, second = seated_pair(stage, KING, "duel", options={"turn_seconds": 600})
    first.close()
    stage.clock.advance(30)
    second.close()
    stage.clock.advance(40)
    spectator = stage.player()
    spectator.ok("watch", room=room)
    assert result(spectator, room)["winners"] == []


def test_h21_a_doubted_answer_is_shown_to_its_racer_and_a_rival_hears_only_of_the_pause(stage):
    room, racer, rival = seated_pair(stage, mode="race")
    square = hidden(racer.prompted(room)["view"])[0]
    stage.clock.advance(0.5)
    heard = len(rival.heard)
    doubt_next_commit(stage)
    assert racer.reply(send_act(racer, room, type="answer", square=square))["code"] == "unavailable"
    stage.clock.advance(5)
    assert racer.updates[room]["view"]["found"] == [square]
    assert [update["events"] for update in rival.heard[heard:]] == [[], [{"type": "resumed"}]]


def test_a_doubted_result_is_shown_and_counted(stage):
    room, loser, winner = seated_pair(stage)
    doubt_next_commit(stage)
    assert loser.error("resign", room=room) == "unavailable"
    assert result(winner, room)["winners"] == [1]
    assert stage.metric("games_finished_total", game="hidden-patterns", reason="resigned") == 1


def test_a_doubted_quick_match_is_the_only_one_and_its_players_hear_of_it(stage):
    pair = stage.player(), stage.player()
    doubt_next_commit(stage)
    for player in pair:
        player.ok("queue", game=KING)
    stage.clock.advance(10)
    (room,) = (listing["room"] for listing in pair[0].ok("profile")["rooms"])
    assert [list(player.updates) for player in pair] == [[room], [room]]


def test_a_repeated_create_is_not_acknowledged_while_its_room_cannot_be_read(stage, monkeypatch):
    def out_of_reach(*_):
        raise unavailable()

    player, wanted = stage.player(), {"game": KING, "mode": "high-score", "key": "mine"}
    room = player.create(**wanted)
    player.ok("leave", room=room)
    with monkeypatch.context() as patch:
        patch.setattr(rooms, "read_log", out_of_reach)
        assert player.error("create", **wanted) == "unavailable"
    player.updates.clear()
    assert player.create(**wanted) == room


def test_a_doubted_quick_match_reaches_its_players_though_its_room_is_slow_to_load(
    stage, monkeypatch
):
    def out_of_reach(*_):
        raise unavailable()

    pair = stage.player(), stage.player()
    doubt_next_commit(stage)
    monkeypatch.setattr("patternhall.server.store.players.names", out_of_reach)
    for player in pair:
        player.ok("queue", game=KING)
    stage.clock.advance(5)
    monkeypatch.undo()
    stage.clock.advance(5)
    assert [len(player.updates) for player in pair] == [1, 1]
