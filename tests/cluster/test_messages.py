"""What nodes and workers send each other is read as it was written."""

from typing import get_args

import pytest

from patternhall.protocol import jobs
from patternhall.protocol.codec import encode
from patternhall.server.cluster import messages as say

ACTION = {"type": "draw_goal"}
TASKS = [
    jobs.Turn("pattern-king", "duel", "easy", 0, {"hand": [1]}, ("draw_goal",), None),
    jobs.Judge("pattern-king", 1, {}, ("place",), ACTION),
    jobs.Solve("pattern-king", [1, 2]),
]
ANSWERS = [
    jobs.Choice(ACTION, 5),
    jobs.Verdict(ACTION, 0.5),
    jobs.Solution(9, True, [ACTION]),
    jobs.Failure("no move"),
]


def test_there_is_a_sample_of_every_task_and_answer():
    assert {type(task) for task in TASKS} == set(get_args(jobs.Task))
    assert {type(answer) for answer in ANSWERS} == {*get_args(jobs.Answer), jobs.Failure}


@pytest.mark.parametrize(
    "message",
    [
        say.Need("node", 1),
        say.Given(1, None),
        *(say.Given(1, jobs.Job(1, task, 5, 500)) for task in TASKS),
    ],
)
def test_a_worker_reads_what_a_node_sends(message):
    assert say.decode_for_worker(encode(message)) == message


@pytest.mark.parametrize(
    "message",
    [
        say.Present("worker", 2, "1.2.0"),
        say.Lent("worker", 1),
        say.Done("worker", 1, None),
        *(say.Done("worker", 1, jobs.Outcome(1, answer, 7)) for answer in ANSWERS),
    ],
)
def test_a_node_reads_what_a_worker_sends(message):
    assert say.decode_for_node(encode(message)) == message
