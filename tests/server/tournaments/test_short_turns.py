"""Turns of one second, for bots alone."""

import msgspec
import pytest

from patternhall.tools.verify import verify
from tests.server.history.test_records import record_of
from tests.server.play import KING
from tests.server.tournaments.club import Club

SHORT = {"turn_seconds": 1}


def test_bots_lose_on_a_clock_of_one_second_and_the_record_verifies(stage):
    club = Club(stage, 0, "round-robin", start=False, admits="bots", options=SHORT)
    for _ in range(2):
        club.enter(stage.player(bot=True))
    club.start()
    (room,) = club.page()["rooms"]
    stage.clock.advance(10)
    record = verify(msgspec.json.encode(record_of(stage, room)))
    assert (record.options["turn_seconds"], record.result.reason) == (1, "timeout")


@pytest.mark.parametrize("admits", ["people", "both"])
def test_a_person_is_never_given_so_little(stage, admits):
    fields = {"title": "Blitz", "game": KING, "format": "swiss", "options": SHORT}
    refusal = stage.player().ask("create_tournament", admits=admits, **fields)
    assert "from 10 to 600" in refusal["message"]
