"""One address gains nothing by spreading itself over the nodes."""

from collections import Counter
from random import Random

import pytest

from tests.cluster.rig import add_machine
from tests.server.limits.heavy_users import (
    GREEDY,
    OTHER,
    drafted,
    guess,
    long_game,
    outcomes,
    restart,
    think_for_the_budget,
)
from tests.server.play import KING


def test_wrong_codes_in_one_write_to_each_node(rig):
    rng, guessers = Random(1), [node.player(GREEDY) for node in rig.add(3)]
    asked = [guess(guesser, rng, 450) for guesser in guessers]
    wrong = sum(map(outcomes, guessers, asked), Counter())["no_room"]
    assert 120 <= wrong <= 150
    rig.clock.advance((wrong - 121) / 2)  # What went over is owed.
    assert outcomes(guessers[0], guess(guessers[0], rng, 1)) == {"wrong_codes_per_minute": 1}


@pytest.mark.parametrize("limit", ["moves_per_second", "address_moves_per_second"])
def test_moves_are_counted_on_every_node(make_rig, limit):
    rig = make_rig(**{limit: 5})
    a, b = rig.add(2)
    first = a.player(GREEDY)
    second = b.player(GREEDY, **({"token": first.token} if limit == "moves_per_second" else {}))
    rooms = [drafted(player) for player in (first, second)]
    rig.clock.advance(10)
    assert outcomes(first, restart(first, rooms[0], 60))[limit]
    rig.clock.advance(0.3)
    assert outcomes(second, restart(second, rooms[1], 60))["ok"] < 15


def test_a_room_on_another_node_charges_the_askers_address(make_rig):
    rig = make_rig(address_aids_per_minute=2)
    a, b = rig.add(2)
    answers = []
    for _ in range(3):
        player = a.player(OTHER)
        room = player.create(KING, "high-score")
        answers.append(b.player(GREEDY, token=player.token).ask("hint", room=room).get("limit"))
    assert answers == [None, None, "address_aids_per_minute"]
    player = a.player(OTHER)
    player.ok("hint", room=player.create(KING, "high-score"))


def test_an_address_has_one_share_of_the_lobby(rig):
    a, b = rig.add(2)
    other = a.player(OTHER).create(public=True)
    for node in (a, b) * 8:
        node.player(GREEDY).create(public=True)
    (late,) = rig.add(1)
    for node in (a, late):
        page = [listing["room"] for listing in node.player().ok("lobby")["rooms"]]
        assert len(page) == 17
        assert page.index(other) <= 10


@pytest.mark.parametrize("limit", ["rooms_per_connection", "live_rooms"])
def test_finished_rooms_give_way(make_rig, limit):
    rig = make_rig(**{limit: 3})
    a, _ = rig.add(2)
    player = a.player(GREEDY)
    for _ in range(8):
        player.ok("resign", room=player.create())
    rig.clock.advance(1)
    assert len(a.app.rooms) == len(player.session.following) == 3


def test_a_page_of_a_long_game_is_read_from_postgresql(rig):
    a, b = rig.add(2)
    room = long_game(rig.clock, a.player(), 100)
    page = b.player().ok("replay", room=room, start=90, limit=2)
    assert [step["view"]["restarts"] for step in page["steps"]] == [78, 79]


def test_an_address_has_one_share_of_the_tournaments(make_rig):
    rig, limits = make_rig(tournaments_per_address=2), []
    a, b = rig.add(2)
    for node in (a, b, a, b):
        cup = {"title": "Cup", "game": KING, "format": "swiss", "listed": True}
        limits.append(node.player(GREEDY).ask("create_tournament", **cup).get("limit"))
        rig.clock.advance(0.5)
    assert limits == [None, None, "tournaments_per_address", "tournaments_per_address"]
    assert len(b.player(OTHER).ok("tournaments")["tournaments"]) == 2


@pytest.mark.parametrize("lent", [False, True])
def test_hard_duels_on_every_node_leave_a_bystander_their_hint(rig, lent):
    a, b = nodes = rig.add(2, workers=0 if lent else 1)
    if lent:
        a.workers.append(add_machine(rig, "worker"))
    for node in nodes:
        think_for_the_budget(node)
        greedy = node.player(GREEDY)
        for _ in range(15):
            greedy.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    rig.clock.advance(3)
    assert min(node.app.jobs.depth for node in nodes) >= 13
    assert a.workers[0].seen[-1].budget_ms < 100
    owner = a.player(OTHER)
    owner.create(seats=["me", "ai:easy"])
    room, elsewhere = owner.create(KING, "high-score"), b.player(OTHER, token=owner.token)
    began = rig.clock.now()
    elsewhere.ok("hint", room=room)
    (hint,) = (job for job in a.workers[0].seen if job.task.mode == "high-score")
    assert hint.budget_ms == 500
    assert rig.clock.now() - began < 0.8
    assert [node.metric("ai_fallbacks_total") for node in nodes] == [0, 0]
