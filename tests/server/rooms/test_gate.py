"""Who is busy, and when a game may start (R7)."""

from patternhall.server.store import busy
from tests.server.play import KING, quick_pair, run_board, seated_pair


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
