import msgspec
import pytest

from patternhall.server.history.archive import read_finished
from patternhall.tools.verify import verify
from tests.server.play import KING, come_back, on_turn, play_king, result, seated_pair


def record_of(stage, room):
    return read_finished(stage.database, room, None, "9999").record()


def test_a_record_reveals_the_deal_that_the_first_update_was_bound_to(stage):
    room, *players = seated_pair(stage)
    first_hash = next(m["deal_hash"] for m in players[0].heard if m["type"] == "update")
    mover, _ = on_turn(room, *players)
    assert mover.error("replay", room=room) == "illegal"
    stage.restart(down_for=100)
    mover = come_back(stage, mover, room)
    mover.act(room, "end")
    result(mover, room)
    record = record_of(stage, room)
    assert {type(move).__name__ for move in record.moves} == {
        "ActMove",
        "ExpireMove",
        "ResumeMove",
        "ForfeitMove",
    }
    verify(msgspec.json.encode(record), first_hash)


@pytest.mark.parametrize("limit", [7, 100])
def test_a_replay_shows_the_views_of_live_play_across_checkpoints(stage, limit):
    player = stage.player()
    room = player.create(KING, "high-score")
    for last in ("restart", "restart", "finish"):
        play_king(player, room)
        player.act(room, last)
    live = [(m["view"], m["events"]) for m in player.heard if m["type"] == "update"]
    pages = [
        player.ok("replay", room=room, seat=0, start=start, limit=limit)
        for start in range(0, len(live) + limit, limit)
    ]
    steps = [(step["view"], step["events"]) for page in pages for step in page["steps"]]
    assert steps[1:] == live[1:]
    assert (steps[0][0], pages[0]["total"]) == (live[0][0], len(live))
    assert player.error("replay", room=room, seat=1) == "malformed"
    verify(msgspec.json.encode(record_of(stage, room)), None)
