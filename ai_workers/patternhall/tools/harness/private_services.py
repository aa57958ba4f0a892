"""A real PostgreSQL and a real Redis in child processes, on loopback, to be broken at will."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from patternhall.tools.harness.launcher import START_SECONDS, Child, free_port
from patternhall.tools.harness.private_server import ServerFailed


def postgres_programs() -> Path | None:
    """Find the folder of PostgreSQL's programs. Debian keeps them off the PATH."""
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(versions, key=lambda path: float(path.parts[-3]), default=None)
    return newest.parent if newest else None


class Daemon:
    """One service's process, which keeps its port across restarts."""

    def __init__(self, log: Path) -> None:
        self.log, self.port = log, free_port()
        self.process: Child | None = None

    def pids(self) -> list[int]:
        """The service's pid, and then those of its children. Needs Linux's /proc."""
        assert self.process is not None
        return [self.process.pid, *self.process.children()]

    def freeze(self) -> None:
        assert self.process is not None
        self.process.freeze()

    def thaw(self) -> None:
        assert self.process is not None
        self.process.thaw()

    def launch(self, command: Sequence[str], ready: bytes, **options: Any) -> None:
        """Returns once `ready` is in the log."""
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log, self.log.open("rb") as said:
            said.seek(0, os.SEEK_END)
            # PostgreSQL's children leave its process group, so it has to end them itself.
            self.process = process = Child(
                command, signal.SIGQUIT, stdout=log, stderr=log, **options
            )
            text, give_up_at = b"", time.monotonic() + START_SECONDS
            while ready not in (text := text + said.read()):
                if process.poll() is not None or time.monotonic() > give_up_at:
                    self.end(signal.SIGKILL)
                    raise ServerFailed(f"{command[0]} did not start: {text[-2000:].decode()}")
                time.sleep(0.01)

    def end(self, how: signal.Signals) -> None:
        if self.process is None:
            return
        with suppress(OSError):
            self.thaw()
        self.process.stop(how)
        self.process = None


class PrivatePostgres:
    """A PostgreSQL server in a child process.

    With `durable=False` it never syncs the disk, which only a crash of the machine can tell. With a
    `primary`, it is a standby of that.
    """

    def __init__(self, folder: Path, durable: bool = True, primary: Self | None = None) -> None:
        programs = postgres_programs()
        if programs is None:
            raise ServerFailed("PostgreSQL is not installed: initdb was not found")
        self._programs, self._durable = programs, durable
        self.daemon = Daemon(folder / "postgres.log")
        self._names = count(1)
        # PostgreSQL refuses to run as root, and its user may not be let into `folder`.
        self._data = tempfile.TemporaryDirectory(prefix="patternhall-postgres-")
        self._options: dict[str, Any] = {"cwd": self._data.name, "env": {"LC_ALL": "C"}}
        if os.geteuid() == 0:
            user = pwd.getpwnam("nobody")
            os.chown(self._data.name, user.pw_uid, user.pw_gid)
            self._options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        self._password: str = primary._password if primary else os.urandom(12).hex()
        if primary:
            flags = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--pgdata=data"]
            self._run("pg_basebackup", *flags, f"--dbname={primary.url()}")
            return
        flags = ["--username=patternhall", "--auth=scram-sha-256", "--pwfile=password"]
        Path(self._data.name, "password").write_text(self._password)
        Path(self._data.name, "password").chmod(0o644)
        self._run("initdb", *flags, "--encoding=UTF8", "--no-sync", "data")

    def url(self) -> str:
        return f"postgresql://patternhall:{self._password}@127.0.0.1:{self.daemon.port}/postgres"

    def new_database(self) -> str:
        """Make an empty database, and give its URL.

        It is only a schema, which is far cheaper to make.
        """
        name = f"schema{next(self._names)}"
        self.ask(f"CREATE SCHEMA {name}")
        return f"{self.url()}?options=-csearch_path%3D{name}"

    def start(self) -> Self:
        command = [str(self._programs / "postgres"), "-D", "data", "-p", str(self.daemon.port)]
        command += ["--listen-addresses=127.0.0.1", "--unix-socket-directories="]
        command += [] if self._durable else ["--fsync=off"]
        self.daemon.launch(command, b"database system is ready to accept", **self._options)
        return self

    def kill(self) -> None:
        """Stop it with no checkpoint, so that the next start recovers as from a crash."""
        self.daemon.end(signal.SIGQUIT)

    def demote(self) -> None:
        """Make it a standby from its next start."""
        Path(self._data.name, "data", "standby.signal").touch()

    def ask(self, query: str) -> str:
        return self._run("psql", "--no-psqlrc", "-At", f"--command={query}", self.url()).strip()

    def _run(self, program: str, *arguments: str) -> str:
        command = [str(self._programs / program), *arguments]
        done = subprocess.run(command, capture_output=True, text=True, **self._options)
        if done.returncode:
            raise ServerFailed(f"{program} failed: {done.stderr[-2000:]}")
        return str(done.stdout)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._data.cleanup()


class PrivateRedis:
    def __init__(self, folder: Path) -> None:
        if shutil.which("redis-server") is None:
            raise ServerFailed("Redis is not installed: redis-server was not found")
        self.daemon = Daemon(folder / "redis.log")
        self._password = os.urandom(12).hex()

    def url(self, number: int = 0) -> str:
        return f"redis://:{self._password}@127.0.0.1:{self.daemon.port}/{number}"

    def start(self) -> Self:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.daemon.port)]
        command += ["--save", "", "--requirepass", self._password]
        self.daemon.launch(command, b"Ready to accept connections", cwd=self.daemon.log.parent)
        return self

    def kill(self) -> None:
        self.daemon.end(signal.SIGKILL)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()
