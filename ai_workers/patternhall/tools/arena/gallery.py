"""Serves a kept run's page on loopback, with each game leading to its replay."""

import re
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from patternhall.tools.arena.kept import KeptRun
from patternhall.tools.arena.page import as_html
from patternhall.tools.arena.pairs import record_name
from patternhall.tools.arena.standings import Standings
from patternhall.tools.verify import BadRecord


def gallery(run: KeptRun, port: int, replay: Callable[[Path], str]) -> ThreadingHTTPServer:
    """Make the server. Raises OSError.

    `replay` gives the address of a record's replay, and may raise BadRecord or OSError. It is asked
    only for the games that someone opens, since a run can hold many thousands.
    """
    page = as_html(Standings(run.saved.plan, run.pairs), "/games/{}".format).encode()

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            host = self.headers.get("Host", "").partition(":")[0]
            if host not in ("127.0.0.1", "localhost"):  # Another site's name can lead here too.
                self.send_error(HTTPStatus.MISDIRECTED_REQUEST)
            elif self.path in ("/", "/index.html"):
                self._send(HTTPStatus.OK, "Content-Type", "text/html; charset=utf-8", page)
            elif game := re.fullmatch(r"/games/(\d{1,12})", self.path):
                self._replay(run.path / record_name(int(game[1])))
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def log_message(self, format: str, *args: object) -> None:
            pass

        def _replay(self, record: Path) -> None:
            try:
                address = replay(record)
            except (BadRecord, OSError) as problem:
                self.send_error(HTTPStatus.NOT_FOUND, explain=f"{record.name}: {problem}")
            else:
                self._send(HTTPStatus.SEE_OTHER, "Location", address)

        def _send(self, status: HTTPStatus, header: str, value: str, body: bytes = b"") -> None:
            self.send_response(status)
            self.send_header(header, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    return ThreadingHTTPServer(("127.0.0.1", port), Pages)
