"""`patternhall view FILE`: a record, or an arena's folder, on a server of its own."""

import argparse
import subprocess
import sys
import tempfile
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from random import SystemRandom
from threading import Lock, Thread

from patternhall.cli.failure import Failure
from patternhall.cli.signals import Signalled, stopping_on_signals
from patternhall.cli.verify import verified
from patternhall.engine.catalogue import VERSIONS
from patternhall.protocol.record import Record
from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.history.from_record import store_record
from patternhall.tools.arena.entrants import BadPlan
from patternhall.tools.arena.gallery import gallery
from patternhall.tools.arena.kept import KeptRun, read_run
from patternhall.tools.harness.private_server import PrivateServer, ServerFailed
from patternhall.tools.verify import verify

FLAGS = ("--unlimited", "--workers", "1", "--record-days", "36500")
_SWEEPER = "import os, shutil, sys; os.read(0, 1); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a game's record, - for stdin, or an arena's folder"
    )
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the addresses")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.file)
    shown = _kept_run(path) if path.is_dir() else verified(arguments.file)
    try:
        with stopping_on_signals(), _temporary_folder() as folder:
            server = PrivateServer(folder, FLAGS)
            server.data.mkdir()
            database = Sqlite(server.data)
            try:
                if isinstance(shown, KeptRun):
                    addresses = _serve_run(shown, server, database, arguments.port)
                else:
                    addresses = _serve_record(shown, server, database, arguments.port)
                _show(addresses, not arguments.no_browser)
                assert server.process is not None
                server.process.wait()
            finally:
                server.stop()
            raise Failure(f"the server stopped: {server.log.read_text()[-2000:].strip()}")
    except Signalled:
        return 0
    except (ServerFailed, CannotStart) as problem:
        raise Failure(str(problem).strip()) from None


def _kept_run(path: Path) -> KeptRun:
    try:
        return read_run(path)
    except (BadPlan, OSError) as problem:
        raise Failure(problem) from None


def _serve_record(
    record: Record, server: PrivateServer, database: Sqlite, port: int
) -> dict[str, str]:
    code, server.port = _store(record, database), port
    server.start()
    reviewed = "review" in VERSIONS[record.game, record.mode, record.rules].facts.aids
    pages = ("replay", "review") if reviewed else ("replay",)
    return {page.capitalize(): _address(server, page, code) for page in pages}


def _serve_run(kept: KeptRun, server: PrivateServer, database: Sqlite, port: int) -> dict[str, str]:
    storing = Lock()

    @cache
    def replay(record: Path) -> str:
        with storing:
            return _address(server, "replay", _store(verify(record.read_bytes()), database))

    try:
        pages = gallery(kept, port, replay)
    except OSError as problem:
        raise Failure(f"cannot listen on port {port}: {problem.strerror}") from None
    server.start()
    Thread(target=pages.serve_forever, daemon=True).start()
    return {"Results": f"http://127.0.0.1:{pages.server_port}/"}


def _store(record: Record, database: Sqlite) -> str:
    with closing(database.connect()) as sql:
        sql.execute("BEGIN IMMEDIATE")
        code = store_record(sql, record, round(time.time() * 1000), SystemRandom())
        sql.execute("COMMIT")
    return code


def _address(server: PrivateServer, page: str, code: str) -> str:
    return f"{server.http_url}/?file#/{page}/{code}"


def _show(addresses: dict[str, str], browse: bool) -> None:
    lines = [f"{name}: {address}" for name, address in addresses.items()]
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
    if browse:  # Some browsers' commands do not return until they are closed.
        Thread(target=webbrowser.open, args=[next(iter(addresses.values()))], daemon=True).start()


@contextmanager
def _temporary_folder() -> Iterator[Path]:
    """Another process removes it when our pipe closes, so it goes even after `kill -9`."""
    folder = tempfile.mkdtemp(prefix="patternhall-")
    sweep = [sys.executable, "-ISc", _SWEEPER, folder]
    sweeper = subprocess.Popen(sweep, stdin=subprocess.PIPE, start_new_session=True)
    try:
        yield Path(folder)
    finally:
        sweeper.communicate()
