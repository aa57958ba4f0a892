import os
import signal
import subprocess
import sys
from contextlib import suppress

import msgspec
import psutil
import pytest

from patternhall.ai.strategies import STRATEGIES, UNKNOWN_ID, work
from patternhall.ai.worker import NICENESS
from patternhall.engine.catalogue import MODES
from patternhall.protocol import jobs
from tests.engine.hidden_patterns.table import Table
from tests.integration.server import is_running
from tests.support.wire import eventually

TABLE = Table("show", (None, None), dice=[[2, 1]]).expire()
TURN = jobs.Turn("hidden-patterns", "show", "perfect", 0, TABLE.view(), ("answer",), 10_000)
NOISY_WORKER = """
import os, sys
from patternhall.ai import hidden_patterns, worker
quiet = hidden_patterns.choose
def noisy(*arguments):
    print("from Python", flush=True), os.write(1, b"from C")
    return quiet(*arguments)
hidden_patterns.choose = noisy
sys.exit(worker.main())
"""
PARENT = """
import subprocess, sys
worker = subprocess.Popen([sys.executable, "-m", "patternhall.ai.worker"])
print(worker.pid, file=sys.stderr, flush=True)
worker.wait()
"""


class Worker(subprocess.Popen):
    def __init__(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        super().__init__([sys.executable, *(arguments or ("-m", "patternhall.ai.worker"))], **pipes)
        assert self.read() == b""

    def read(self):
        return self.stdout.read(int.from_bytes(self.stdout.read(4)))

    def write(self, message):
        self.stdin.write(len(message).to_bytes(4) + message)
        self.stdin.flush()

    def ask(self, job):
        self.write(job if isinstance(job, bytes) else msgspec.msgpack.encode(job))
        return jobs.decode_outcome(self.read())


def job(task=TURN, **changes):
    return jobs.Job(7, msgspec.structs.replace(task, **changes), 1, 500)


@pytest.mark.process
def test_a_worker_outlasts_bad_jobs_and_ctrl_c_and_ends_with_its_pipe():
    with Worker() as worker:
        worker.send_signal(signal.SIGINT)
        for bad, number in [(job(view=None), 7), ({"id": 9}, 9), (b"\xc1", UNKNOWN_ID), (b"", -1)]:
            outcome = worker.ask(bad)
            assert (outcome.id, type(outcome.answer)) == (number, jobs.Failure)
        outcome = worker.ask(job())
        assert (outcome.id, outcome.answer.action["square"] in TABLE.hidden()) == (7, True)
        assert worker.communicate() == (b"", b"")
    assert worker.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs prctl")
@pytest.mark.process
def test_a_frozen_worker_dies_with_its_parent():
    with Worker("-c", PARENT) as parent:
        pid = int(parent.stderr.readline())
        worker = psutil.Process(pid)
        try:
            assert os.getpriority(os.PRIO_PROCESS, pid) == min(19, os.nice(0) + NICENESS)
            worker.suspend()
            parent.kill()
            eventually(lambda: not is_running(pid))
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()


@pytest.mark.process
def test_stray_prints_stay_off_the_pipe():
    with Worker("-c", NOISY_WORKER) as worker:
        assert isinstance(worker.ask(job()).answer, jobs.Choice)
        assert worker.communicate() == (b"", b"from Python\nfrom C")


@pytest.mark.process
def test_a_worker_whose_server_stops_reading_ends_quietly():
    with Worker() as worker:
        worker.stdout.close()
        worker.write(msgspec.msgpack.encode(job()))
        assert (worker.wait(), worker.stderr.read()) == (0, b"")


@pytest.mark.process
def test_a_worker_whose_pipe_is_out_of_step_ends_rather_than_wait_for_gigabytes():
    with Worker() as worker:
        assert b"out of step" in worker.communicate(b"\xff" * 4)[1]
    assert worker.returncode == 1


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (job(game="chess"), "no AI for the game 'chess'"),
        (job(level="godlike"), "no level 'godlike'"),
        (job(jobs.Solve("hidden-patterns", {})), "no task 'solve'"),
    ],
)
def test_a_failure_names_its_cause(bad, reason):
    assert reason in work(bad).answer.reason


def test_every_level_that_a_mode_seats_has_a_strategy():
    for (game, _), mode in MODES.items():
        assert all(level in STRATEGIES[game].levels for level in mode.facts.levels)
