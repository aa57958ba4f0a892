"""`patternhall view FILE`: a record in the replay and review pages of a server of its own."""

import argparse
import subprocess
import sys
import tempfile
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import SystemRandom
from threading import Thread

from patternhall.cli.failure import Failure
from patternhall.cli.signals import Signalled, stopping_on_signals
from patternhall.cli.verify import verified
from patternhall.engine.catalogue import VERSIONS
from patternhall.protocol.record import Record
from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.history.from_record import store_record
from patternhall.tools.harness.private_server import PrivateServer, ServerFailed

FLAGS = ("--unlimited", "--workers", "1", "--record-days", "36500")
_SWEEPER = "import os, shutil, sys; os.read(0, 1); shutil.rmtree(sys.argv[1], ignore_errors=True)"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a game's record, or - for stdin")
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the addresses")


def run(arguments: argparse.Namespace) -> int:
    record = verified(arguments.file)
    try:
        with stopping_on_signals(), _temporary_folder() as folder:
            server = PrivateServer(folder, FLAGS)
            server.port = arguments.port
            code = _store(record, server.data)
            try:
                address = f"{server.start().http_url}/?file#/%s/{code}"
                _show(record, address, not arguments.no_browser)
                assert server.process is not None
                server.process.wait()
            finally:
                server.stop()
            raise Failure(f"the server stopped: {server.log.read_text()[-2000:].strip()}")
    except Signalled:
        return 0
    except (ServerFailed, CannotStart) as problem:
        raise Failure(str(problem).strip()) from None


def _store(record: Record, data: Path) -> str:
    data.mkdir()
    with closing(Sqlite(data).connect()) as sql:
        sql.execute("BEGIN")
        code = store_record(sql, record, round(time.time() * 1000), SystemRandom())
        sql.execute("COMMIT")
    return code


def _show(record: Record, address: str, browse: bool) -> None:
    lines = [f"Replay: {address % 'replay'}"]
    if "review" in VERSIONS[record.game, record.mode, record.rules].facts.aids:
        lines.append(f"Review: {address % 'review'}")
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
    if browse:  # Some browsers' commands do not return until they are closed.
        Thread(target=webbrowser.open, args=[address % "replay"], daemon=True).start()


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
