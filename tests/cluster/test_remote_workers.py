"""`patternhall worker`'s processes, shared by the nodes."""

import pytest

from patternhall.protocol.codec import encode
from tests.cluster.games import finish
from tests.cluster.rig import add_machine

AGAINST_AI = {"game": "pattern-king", "mode": "duel", "seats": ["me", "ai:easy"]}
ALL_AI = {"game": "pattern-king", "mode": "duel", "seats": ["ai:easy", "ai:easy"]}


def test_one_busy_process_is_shared_fairly_and_no_job_is_done_twice(make_rig):
    rig = make_rig(time_scale=1000)
    nodes = rig.add(3, workers=0)
    process = add_machine(rig, "worker", delay=0.4)
    for node, games in zip(nodes, (6, 1, 1), strict=True):
        for _ in range(games):
            node.player().create(**ALL_AI)
    rig.until(lambda: len(process.seen) == 30)
    done = [node.metric("ai_job_seconds_count") for node in nodes]
    assert min(done) >= 7, done
    assert [node.metric("ai_retries_total") for node in nodes] == [0, 0, 0]
    assert nodes[0].metric("ai_workers") == 1


def test_the_job_of_a_machine_that_dies_goes_to_another(rig):
    (node,) = rig.add(1, workers=0)
    doomed, player = add_machine(rig, "doomed", delay=0.1), node.player()
    room = player.create(**AGAINST_AI)
    if player.updates[room]["prompt"]:
        player.act(room, "draw_goal")
    rig.until(lambda: doomed.seen)
    doomed.clock.frozen = True
    add_machine(rig, "heir")
    assert finish(room, player)["reason"] == "finished"
    assert (node.metric("ai_retries_total"), node.metric("ai_fallbacks_total")) == (1, 0)
    assert (node.metric("ai_workers"), node.app.node.remote_workers.loans) == (1, {})


def test_a_process_that_hangs_is_killed_by_its_own_machine(rig):
    (node,) = rig.add(1, workers=0)
    hung = add_machine(rig, "worker", delay=1000)
    node.player().create(**ALL_AI)
    assert rig.until(lambda: hung.killed) < 5


def test_a_loan_to_a_node_that_died_comes_back(make_rig):
    rig = make_rig(time_scale=1000)
    dead, alive = rig.add(2, workers=0)
    process = add_machine(rig, "worker", delay=0.2)
    for _ in range(2):
        dead.player().create(**ALL_AI)
    rig.until(lambda: process.seen)
    dead.freeze()
    player = alive.player()
    assert finish(player.create(**AGAINST_AI), player)["reason"] == "finished"
    assert alive.metric("ai_fallbacks_total") == 0


@pytest.mark.parametrize("named", [[], ["99.0.0"]], ids=["1.1.0", "later"])
def test_a_worker_of_another_version_is_not_counted_and_is_logged_once(rig, caplog, named):
    (node,) = rig.add(1, workers=0)
    for _ in range(3):
        node.app.node.hear(encode(["Present", "stranger", 4, *named]))
    add_machine(rig, "worker")
    rig.until(lambda: node.metric("ai_workers"))
    assert node.metric("ai_workers") == 1
    assert caplog.messages.count("worker of another version is not used") == 1
