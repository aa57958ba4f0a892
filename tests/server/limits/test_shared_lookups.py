"""Nobody can take the store's readers from the others."""

import pytest

from patternhall.server.store.interface import READERS
from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    long_game,
    outcomes,
    seconds_for,
    steps_taken,
)
from tests.server.play import KING, come_back, seated_pair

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
