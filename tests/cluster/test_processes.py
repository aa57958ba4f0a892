"""Real processes, sockets, PostgreSQL and Redis: what the fakes of the other tests stand for."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from patternhall.tools.harness.private_server import PrivateServer, ServerFailed
from tests.cluster.games import duel, finish, move, play
from tests.support.wire import PATIENCE_SECONDS, Wire, eventually, http_get

pytestmark = pytest.mark.xdist_group("cluster")
COMMAND = (sys.executable, "-m", "patternhall.cli")


@pytest.fixture
def ending():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(postgres, tmp_path, ending):
    """Starts one more server on this test's database."""
    database, servers = postgres.new_database(), []

    def start(*flags):
        common = ["--database", database, "--workers", "0", "--lease-seconds", "2"]
        servers.append(PrivateServer(tmp_path / str(len(servers)), [*common, *flags]))
        return ending.enter_context(servers[-1])

    start.database = database
    yield start
    for log in (server.log.read_text() for server in servers):
        assert '"level": "error"' not in log
        assert database.split(":")[2].partition("@")[0] not in log


@pytest.fixture
def connect(ending):
    def connect(server, **hello):
        player = Patient(server.url)
        ending.callback(player.close)
        return player.hello(**hello)

    return connect


class Patient(Wire):
    """Sends again after `unavailable`, as the protocol asks."""

    def ok(self, type, **fields):
        def settled():
            reply = self.ask(type, **fields)
            return reply.get("code") != "unavailable" and reply

        reply = eventually(settled)
        assert reply["type"] == "ok" or reply.get("applied"), reply
        return reply


def admin(server, *words):
    command = [*COMMAND, "admin", "--data", server.data, "--json", *words]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def readiness(server):
    return http_get(f"{server.http_url}/readyz")[2].decode().strip()


def test_one_game_outlives_every_fault(start, connect, postgres, redis):
    frozen, b, c = (start("--redis", redis.url()) for _ in range(3))
    room = connect(frozen).create("pattern-king", "duel", seats=["open", "open"])
    players = [connect(b), connect(c)]
    for player in players:
        player.ok("join", room=room)
    for player in players:
        player.until(room, lambda update: update["status"] == "playing")
    players.sort(key=lambda player: not player.updates[room]["prompt"])

    def a_move_each():
        for player in players:
            play(player, room)

    def refused_meanwhile():
        assert players[0].error("act", **move(players[0].prompted(room))) == "unavailable"
        eventually(lambda: readiness(b) == "the store is unavailable")

    a_move_each()
    os.kill(frozen.pid, signal.SIGSTOP)
    a_move_each()
    os.kill(frozen.pid, signal.SIGCONT)
    eventually(lambda: frozen.metrics()["patternhall_leases_lost_total"])

    redis.kill()
    eventually(lambda: readiness(b) == "Redis is unavailable")
    redis.start()
    a_move_each()
    redis.daemon.freeze()
    eventually(lambda: readiness(b) == "Redis is unavailable")
    redis.daemon.thaw()
    a_move_each()

    postgres.kill()
    refused_meanwhile()
    postgres.start()
    a_move_each()
    eventually(lambda: readiness(b) == readiness(c) == "ready")
    for _ in range(4):  # No connection that lay idle through the restart fails a request now.
        assert players[0].ask("profile")["type"] == players[1].ask("profile")["type"] == "ok"
    postgres.daemon.freeze()
    try:
        refused_meanwhile()
        assert frozen.stop() == 0
    finally:
        postgres.daemon.thaw()
    a_move_each()

    eventually(lambda: readiness(b) == readiness(c) == "ready")
    eventually(lambda: [node["state"] for node in admin(b, "nodes")] == ["ready", "ready"])
    heir = start("--redis", redis.url())
    for node in (b, c):
        admin(node, "drain")
    eventually(lambda: heir.metrics()["patternhall_rooms"] == 1)
    a_move_each()
    heir.kill()
    assert finish(room, *players)["reason"] == "finished"


def test_a_worker_on_its_own_plays_the_ai(start, connect, redis, ending):
    node = start("--redis", redis.url(1), "--time-scale", "1000")
    command = [*COMMAND, "worker", "--redis", redis.url(1), "--workers", "1"]
    worker = ending.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
    ending.callback(worker.kill)
    assert b"lending 1 AI worker" in worker.stdout.readline()
    player = connect(node)
    room = player.create("pattern-king", "duel", seats=["me", "ai:easy"])
    assert finish(room, player)["reason"] == "finished"
    assert node.metrics()["patternhall_ai_job_seconds_count"] >= 15
    assert node.metrics()["patternhall_ai_fallbacks_total"] == 0
    worker.terminate()
    assert worker.wait(PATIENCE_SECONDS) == 0


def test_a_data_folder_moves_to_postgresql_which_serves_one_node_alone(
    start, connect, redis, tmp_path
):
    with PrivateServer(tmp_path / "old", ["--workers", "0"]) as old:
        over, one, other = duel(connect(old, name="Zoë 🀄"), connect(old))
        finish(over, one, other)
        record = http_get(f"{old.http_url}/records/{over}")[2]
        daily_hash = one.until(one.create(mode="daily"))["deal_hash"]
        room, first, second = duel(one, other)
        play(first, room)
    copied = admin(old, "migrate", "--database", start.database)
    assert {"table": "players", "rows": 2} in copied

    new = start()
    assert http_get(f"{new.http_url}/records/{over}")[2] == record
    for flags in ([], ["--redis", redis.url()]):
        with pytest.raises(ServerFailed, match="another server is using the database"):
            start(*flags)
    new.kill()
    new.start()
    players = [connect(new, token=player.token) for player in (second, first)]
    for player in players:
        player.ok("join", room=room)
    assert finish(room, *players)["reason"] == "finished"
    daily = connect(new, token=one.token)
    attempt = daily.ok("daily")["attempt"]["room"]
    daily.ok("join", room=attempt)
    assert daily.until(attempt)["deal_hash"] == daily_hash
