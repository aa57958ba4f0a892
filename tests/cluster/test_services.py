"""PostgreSQL and Redis as hosts really run them."""

import subprocess
import sys
import time
from contextlib import closing

import pytest

from patternhall.tools.harness.private_services import PrivatePostgres
from tests.integration.server import Server
from tests.support.wire import eventually


def ready(server):
    return server.get("/readyz")[0] == 200


@pytest.mark.usefixtures("postgres")
def test_a_server_follows_a_failover_though_the_old_primary_comes_back_as_a_standby(tmp_path):
    with (
        PrivatePostgres(tmp_path / "old", durable=False) as old,
        PrivatePostgres(tmp_path, False, old) as new,
    ):
        both = old.url().removesuffix("/postgres") + f",127.0.0.1:{new.daemon.port}/postgres"
        with Server(tmp_path / "node", f"--database {both}") as server:
            player = server.guest()
            room = player.create("pattern-king", "high-score")
            eventually(lambda: new.ask("SELECT count(*) FROM rooms") == "1")
            old.kill()
            old.demote()
            old.start()
            eventually(lambda: not ready(server))
            time.sleep(1)  # It redials meanwhile, and finds only standbys.
            assert new.ask("SELECT pg_promote()") == "t"
            eventually(lambda: ready(server))
            player.act(room, "draw_goal")


def test_a_database_that_ends_idle_sessions_ends_none_of_ours(postgres):
    from patternhall.server.adapters.db.postgres import Postgres

    url = postgres.new_database() + "%20-cidle_session_timeout%3D200"
    with closing(Postgres(url).connect()) as sql:
        time.sleep(0.4)
        assert sql.execute("SHOW idle_session_timeout").fetchone() == ("0",)


def refusal(tmp_path, postgres, redis_url):
    flags = ["--data", tmp_path, "--port", "0", "--workers", "0", "--redis", redis_url]
    serve = [
        sys.executable,
        "-m",
        "patternhall.cli",
        "serve",
        "--database",
        postgres.new_database(),
    ]
    ran = subprocess.run([*serve, *flags], capture_output=True, text=True, timeout=60)
    assert ran.returncode == 1
    return ran.stderr.splitlines()[-1]


def test_a_redis_user_that_may_not_publish_is_refused(tmp_path, postgres, redis):
    rights = ["ACL", "SETUSER", "deaf", "on", ">word", "allchannels", "+subscribe"]
    subprocess.run(
        ["redis-cli", "-u", redis.url().replace("//:", "//default:"), *rights], check=True
    )
    line = refusal(tmp_path, postgres, f"redis://deaf:word@127.0.0.1:{redis.daemon.port}")
    assert "cannot use Redis" in line
    assert "publish" in line


def test_a_bracket_in_the_redis_password_is_named_as_the_cause():
    bus = pytest.importorskip("patternhall.server.adapters.net.redis_bus")
    with pytest.raises(bus.CannotStart, match=r"\[ .* %5B") as refused:
        bus.read_url("redis://:se[cret@127.0.0.1:1")
    assert "cret" not in str(refused.value)
    assert bus.read_url("redis://:se%5Bcret@127.0.0.1:1").login == ("se[cret",)
