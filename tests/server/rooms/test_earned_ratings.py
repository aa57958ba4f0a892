"""R5: aborted games, and what it takes for a game to be rated."""

import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.server.store import aborts, ratings
from patternhall.tools.verify import verify
from tests.server.play import (
    KING,
    come_back,
    king_move,
    on_turn,
    queue_both,
    quick_pair,
    result,
    seated_pair,
    win_rated,
)

ABORTED = {"winners": [], "scores": [0, 0], "reason": "aborted"}


def record_of(stage, room):
    record = read_finished(stage.database, room, None, "").record()
    return verify(msgspec.json.encode(record))


def aborts_of(stage, *players):
    return [aborts.count(stage.database, player.id, 0) for player in players]


def last_change(player):
    return player.ok("history")["games"][0]["rating_change"]


def test_r5_a_lapsed_first_duel_turn_aborts_after_a_warning(stage):
    room, *players = quick_pair(stage)
    first, second = on_turn(room, *players)
    assert first.updates[room]["aborts"]
    king_move(first, room)
    assert second.prompted(room)["aborts"]
    stage.clock.advance(59.9)
    assert first.updates[room]["rated"]
    assert result(first, room) == ABORTED
    assert "rated" not in first.updates[room]
    assert first.ok("profile")["ratings"] == []
    assert aborts_of(stage, first, second) == [0, 1]
    assert aborts.count(stage.database, second.id, stage.clock.wall_ms() + 1) == 0
    assert not record_of(stage, room).rated
    assert stage.metric("games_finished_total", game=KING, reason="aborted") == 1
    stage.restart()
    assert result(come_back(stage, second, room), room) == ABORTED


def test_r5_the_third_lapsed_show_turn_aborts(stage):
    room, *players = seated_pair(stage, public=True)
    idle, other = on_turn(room, *players)
    for _ in range(2):
        assert "aborts" not in idle.prompted(room)
        other.prompted(room)
        other.act(room, "pass")
    assert idle.prompted(room)["aborts"]
    assert result(other, room) == ABORTED
    assert aborts_of(stage, idle, other) == [1, 0]


def test_r5_one_who_has_acted_loses_by_timeouts_as_usual(stage):
    room, *players = quick_pair(stage)
    idle, other = on_turn(room, *players)
    king_move(idle, room)
    for _ in range(3):
        king_move(other, room)
        assert "aborts" not in idle.prompted(room)
    assert result(other, room)["reason"] == "timeout"
    assert last_change(idle) < 0 < last_change(other)
    assert record_of(stage, room).rated


@pytest.mark.parametrize(("acts", "reason"), [(False, "aborted"), (True, "abandoned")])
def test_r5_to_abandon_before_acting_aborts(stage, acts, reason):
    room, *players = seated_pair(stage, KING, "duel", public=True, options={"turn_seconds": 600})
    leaver, other = on_turn(room, *players)
    if acts:
        king_move(leaver, room)
    leaver.close()
    if acts:
        king_move(other, room)
    assert result(other, room)["reason"] == reason
    assert aborts_of(stage, leaver, other) == [not acts, 0]


@pytest.mark.parametrize("fields", [{}, {"public": True, "seats": ["me", "ai:easy"]}])
def test_r5_a_game_with_a_friend_or_the_ai_is_never_aborted(stage, fields):
    player = stage.player()
    room = player.create(KING, "duel", options={"turn_seconds": 10}, **fields)
    if not fields:
        stage.player().ok("join", room=room)
    assert "aborts" not in player.prompted(room)
    assert result(player, room)["reason"] == "timeout"


def test_r5_a_game_is_rated_only_if_both_acted(stage):
    room, *players = quick_pair(stage)
    mover, other = on_turn(room, *players)
    king_move(mover, room)
    other.ok("resign", room=room)
    assert result(mover, room)["winners"] == [mover.updates[room]["seat"]]
    assert "rated" not in mover.updates[room]
    assert last_change(mover) is last_change(other) is None
    assert not record_of(stage, room).rated


def test_r5_three_games_a_day_are_rated_between_the_same_two(stage):
    winner, loser = stage.player(), stage.player()

    def play(rival=loser):
        room = queue_both(stage, winner, rival)
        announced = winner.updates[room].get("rated", False)
        win_rated(room, winner, rival)
        assert announced == record_of(stage, room).rated == (last_change(winner) is not None)
        return announced

    assert [play() for _ in range(4)] == [True, True, True, False]
    assert play(stage.player())
    stage.clock.advance(12 * 3600)
    assert play()


def test_r5_games_played_at_once_do_not_get_round_the_daily_limit(stage):
    bots = stage.player(bot=True), stage.player(bot=True)
    rooms = []
    for _ in range(4):
        for bot in bots:
            bot.ok("queue", game=KING)
        stage.clock.advance(3)
        rooms.append(list(bots[0].updates)[-1])
    assert len(set(rooms)) == 4
    for room in rooms:
        win_rated(room, *bots)
    assert [record_of(stage, room).rated for room in rooms] == [True, True, True, False]


@pytest.mark.parametrize(
    ("met", "days"),
    [([0, 0, 1, 2, 3, 4], [1, 2, 3, 3, 3, 3]), ([0, 1, 2, 3, 4, 0], [1, 1, 1, 1, 2, 9])],
)
def test_a_rating_is_provisional_until_five_opponents_and_three_days(stage, met, days):
    regular, *rivals = [stage.player() for _ in range(6)]
    for rival, day in zip((rivals[number] for number in met), days, strict=True):
        assert all(rating["provisional"] for rating in regular.ok("profile")["ratings"])
        ratings.rate(stage.database, KING, [rival.id, regular.id], [0], day * 86_400_000)
    assert "provisional" not in regular.ok("profile")["ratings"][0]
    top, *rest = regular.ok("leaderboard", game=KING)["standings"]
    assert (top["rank"], top["player"]["id"]) == (1, regular.id)
    assert all(row["provisional"] and row["rating"] > top["rating"] for row in rest)
    assert [row["rank"] for row in rest] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(("winner", "off_by"), [(0, 500), (1, -500)])
def test_a_winner_never_falls_and_a_loser_never_rises(stage, winner, off_by):
    ids = [stage.player().id, stage.player().id]
    ratings.rate(stage.database, KING, ids, [], 0)
    stage.database.execute("UPDATE ratings SET rating = rating + ?", (off_by,))
    assert ratings.rate(stage.database, KING, ids, [winner], 0)[0] == 0


def test_a_sure_favourite_loses_nothing_by_winning(stage):
    ids = [stage.player().id, stage.player().id]
    ratings.rate(stage.database, KING, ids, [], 0)
    query = "UPDATE ratings SET mu = 60, sigma = 0.2, rating = 3376 WHERE player = ?"
    stage.database.execute(query, ids[:1])
    assert ratings.rate(stage.database, KING, ids, [0], 0)[0] == 0
