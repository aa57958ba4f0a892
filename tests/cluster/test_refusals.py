"""A wrong setting ends in one line that names the mend, and never shows a password."""

import socket
import subprocess
import sys

import pytest

from patternhall.server.adapters.db.threaded_store import CannotStart

SECRET = "hunter2"


def run(tmp_path, *words, without=None):
    hide = f"sys.modules[{without!r}] = None; " if without else ""
    program = f"import sys; {hide}from patternhall.cli import main; sys.exit(main())"
    own = ["--port", "0", "--workers", "0", "--data", tmp_path] if words[0] == "serve" else []
    done = subprocess.run(
        [sys.executable, "-c", program, *words, *own], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert SECRET not in done.stderr
    (line,) = [line for line in done.stderr.splitlines() if '"level": "info"' not in line]
    return line


@pytest.fixture
def closed_port():
    """Ours, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:SECRET@127.0.0.1:PORT/db",
        "host=127.0.0.1 port=PORT password=SECRET",
        "postgresql://me:a@SECRET@127.0.0.1:PORT/db",
        "postgresql://me:SECRET/a@127.0.0.1:PORT/db",
        "postgresql://me:SECRET%zz@127.0.0.1:PORT/db",
        "postgresql://me:SECRET@127.0.0.1:PORT/db?no=such",
        "postgresql://me:SECRET@127.0.0.1:PORT/db",
        "postgresql://127.0.0.1:PORT/db?password=SECRET",
    ],
)
def test_a_bad_database_url(url, closed_port):
    adapter = pytest.importorskip("patternhall.server.adapters.db.postgres")
    with pytest.raises(CannotStart, match=r"must look like|cannot use PostgreSQL at") as refused:
        adapter.Postgres(url.replace("SECRET", SECRET).replace("PORT", str(closed_port)))
    assert SECRET not in str(refused.value)
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize(
    "url", ["http://:SECRET@host", "redis://:SECRET/a@host", "redis://:1#SECRET@host", "redis://"]
)
def test_a_bad_redis_url(url):
    adapter = pytest.importorskip("patternhall.server.adapters.net.redis_bus")
    with pytest.raises(CannotStart, match="must look like") as refused:
        adapter.read_url(url.replace("SECRET", SECRET))
    assert SECRET not in str(refused.value)


def test_a_wrong_redis_password(tmp_path, postgres, redis):
    url = f"redis://:{SECRET}@127.0.0.1:{redis.daemon.port}"
    said = run(tmp_path, "serve", "--database", postgres.new_database(), "--redis", url)
    assert "cannot use Redis at 127.0.0.1" in said
    assert "WRONGPASS" in said


def test_a_worker_that_finds_no_redis(tmp_path, closed_port):
    pytest.importorskip("txredisapi")
    url = f"redis://:{SECRET}@127.0.0.1:{closed_port}"
    assert "refused" in run(tmp_path, "worker", "--redis", url)


def test_redis_without_a_database(tmp_path, closed_port):
    url = f"redis://127.0.0.1:{closed_port}"
    assert "--redis needs --database" in run(tmp_path, "serve", "--redis", url)


def test_a_missing_extra(tmp_path, closed_port):
    url = f"postgresql://127.0.0.1:{closed_port}/db"
    assert "the extra `cluster`" in run(tmp_path, "serve", "--database", url, without="psycopg")
