"""The server keeps its AI workers going, and they never outlive it."""

import os
import signal
from itertools import pairwise

import pytest

from tests.integration.server import is_running
from tests.support.wire import eventually


def ai_has_moved(player, room):
    """In a race, the perfect AI finishes long before the clock does."""
    return player.until(room, lambda update: update["view"]["rivals"][-1]["finished"])


def test_killed_workers_are_replaced(serve):
    server = serve("--workers 2 --time-scale 10")
    eventually(lambda: server.metric("ai_workers") == 2)
    killed = server.worker_pids()
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    player = server.guest()
    ai_has_moved(player, player.create(mode="race", seats=["me", "ai:perfect"]))
    eventually(lambda: server.metric("ai_workers") == 2)
    assert not set(killed) & set(server.worker_pids())
    assert server.metric("worker_restarts_total") == 2
    assert server.metric("ai_fallbacks_total") == 0


def test_a_frozen_worker_is_killed_and_its_job_done_by_another(serve):
    server = serve("--workers 1 --time-scale 10")
    (frozen,) = server.worker_pids()
    os.kill(frozen, signal.SIGSTOP)
    player = server.guest()
    ai_has_moved(player, player.create(mode="race", seats=["me", "ai:perfect"]))
    assert not is_running(frozen)
    assert server.logged("AI worker overran its job")
    assert server.metric("ai_retries_total") >= 1
    assert server.metric("ai_fallbacks_total") == 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_server_even_if_frozen(serve, how):
    server = serve("--workers 2")
    eventually(lambda: server.metric("ai_workers") == 2)
    workers = server.worker_pids()
    os.kill(workers[0], signal.SIGSTOP)
    server.stop(how)
    eventually(lambda: not any(map(is_running, workers)))


@pytest.mark.parametrize(
    "sabotage", ["os._exit(3)", "os.write(1, b'Welcome!'); os.read(0, 1)"], ids=["exit", "noise"]
)
def test_workers_that_cannot_start_are_retried_ever_more_slowly(
    serve, tmp_path, monkeypatch, sabotage
):
    broken = tmp_path / "broken"
    broken.touch()
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"if sys.orig_argv[-1] == 'patternhall.ai.worker' and os.path.exists({str(broken)!r}):\n"
        f"    {sabotage}\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = serve("--workers 1")
    server.guest().create(mode="practice")
    eventually(lambda: server.metric("worker_restarts_total") >= 3)
    broken.unlink()
    eventually(lambda: server.metric("ai_workers") == 1)
    waits = [line["restart_seconds"] for line in server.logged("AI worker ended")]
    assert waits[0] > 0
    assert all(later == 2 * earlier for earlier, later in pairwise(waits[:3]))


def test_without_workers_new_ai_games_are_refused_and_others_are_not(serve):
    server = serve("--time-scale 10 --ai-lag-ms 1")
    player = server.guest()
    player.create(mode="race", seats=["me", "ai:easy"])
    eventually(lambda: server.metric("ai_queue_depth"))
    with server.enforcing("ai_lag_ms"):
        refusal = player.ask("create", game="hidden-patterns", mode="show", seats=["me", "ai:easy"])
    assert refusal["limit"] == "ai_lag_ms"
    player.create(mode="practice")
