"""What the main port and the metrics port serve over HTTP."""

from math import ceil
from typing import Any

import msgspec
from autobahn.twisted.resource import WebSocketResource
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from patternhall.protocol.schema import protocol_schema
from patternhall.server.adapters.net.static_files import StaticFile, web_client
from patternhall.server.adapters.net.websocket import GameSockets
from patternhall.server.app import App
from patternhall.server.base import ids
from patternhall.server.base.clock import utc_day
from patternhall.server.base.metrics import Metrics
from patternhall.server.rooms.archive import read_finished
from patternhall.server.store import players
from patternhall.server.store.interface import Sql

HEADERS = {
    "Server": "Patternhall",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
STATUS = {"no_room": 404, "illegal": 404, "bad_token": 401, "forbidden": 403, "limit": 429}
RECORDS = b"/records/"


def text(request: Any, status: int, line: str) -> bytes:
    request.setResponseCode(status)
    request.setHeader("Content-Type", "text/plain; charset=utf-8")
    return line.encode() + b"\n"


def header(request: Any, name: bytes) -> str:
    return b",".join(request.requestHeaders.getRawHeaders(name, [])).decode("latin-1")


class Routes(Resource):
    isLeaf = True

    def __init__(self, app: App, sockets: GameSockets) -> None:
        super().__init__()
        self._app, self._proxies = app, sockets.gate.proxies
        self._upgrade = WebSocketResource(sockets)
        schema = StaticFile(msgspec.json.encode(protocol_schema()), "application/json")
        self._files = {**web_client(), b"/protocol.json": schema}

    def render(self, request: Any) -> bytes | int:
        path: bytes = request.path
        if path == b"/ws" and request.method == b"GET" and request.getHeader(b"Upgrade"):
            self._upgrade.render(request)
            request.channel = None  # Both are done with, and would be left as a cycle.
            return NOT_DONE_YET
        for name, value in HEADERS.items():
            request.setHeader(name, value)
        if request.method not in (b"GET", b"HEAD"):
            request.setHeader("Allow", "GET, HEAD")
            return text(request, 405, "use GET")
        if file := self._files.get(path):
            return file.render(request)
        if path.startswith(RECORDS):
            self._app.context.spawn(self._send_record(request, path.removeprefix(RECORDS)))
            return NOT_DONE_YET
        if path == b"/healthz":
            return text(request, 200, "ok")
        if path == b"/readyz":
            why_not = self._app.not_ready()
            return text(request, 503 if why_not else 200, why_not or "ready")
        if path == b"/ws":
            return text(request, 400, "this is a WebSocket: see /protocol.json")
        return text(request, 404, "there is nothing at this address")

    async def _send_record(self, request: Any, typed: bytes) -> None:
        app, lost = self._app, request.notifyFinish().addErrback(lambda _: None)
        address = self._proxies.client(
            request.getClientAddress().host, header(request, b"X-Forwarded-For")
        )
        scheme, _, token = header(request, b"Authorization").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        code, today = ids.tidy(typed.decode("latin-1")), utc_day(app.context.clock.wall_ms())

        def work(sql: Sql) -> bytes:
            reader_id = players.by_token(sql, ids.hashed(token))[0].id if token else None
            return msgspec.json.encode(read_finished(sql, code, reader_id, today).record())

        try:
            app.context.rates.wrong_codes.check(address)
            app.context.rates.queries.spend(address)
            body = await app.context.store.read(work)
        except Exception as problem:
            error = app.context.as_refusal(problem).error
            app.context.metrics.refused(error)
            if error.code == "no_room":
                app.context.rates.wrong_codes.charge(address)
            if error.code == "bad_token":
                request.setHeader("WWW-Authenticate", "Bearer")
            if error.retry_ms:
                request.setHeader("Retry-After", str(ceil(error.retry_ms / 1000)))
            request.setResponseCode(STATUS.get(error.code, 503))
            body = msgspec.json.encode(error)
        if not lost.called:
            request.setHeader("Content-Type", "application/json")
            request.setHeader("Content-Length", str(len(body)))
            request.write(body)
            request.finish()


class MetricsPage(Resource):
    """Collects on the reactor's thread, where the gauges can be read safely."""

    isLeaf = True

    def __init__(self, metrics: Metrics) -> None:
        super().__init__()
        self._metrics = metrics

    def render_GET(self, request: Any) -> bytes:
        if request.path != b"/metrics":
            return text(request, 404, "see /metrics")
        request.setHeader("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
        return generate_latest(self._metrics.registry)
