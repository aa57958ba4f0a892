"""The default limits let a school play, and each says why it refuses."""

import re
from collections import Counter

import pytest

from patternhall.server.config.settings import LIMITS, Settings
from patternhall.server.limits.rates import over_limit
from tests.server.limits.heavy_users import (
    OTHER,
    outcomes,
    think_for_the_budget,
)
from tests.server.play import KING

pytestmark = pytest.mark.long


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


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_says_why_in_a_players_words(name):
    reason = over_limit(Settings(), name).error.reason
    assert re.fullmatch(r"[A-Z][A-Za-z ,.']+\.", reason)
