"""Twisted's side of a route: finding it, the headers of every answer, and CORS."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from autobahn.twisted.resource import WebSocketResource
from twisted.internet.defer import Deferred
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, refused, text
from patternhall.server.adapters.net.websocket import GameSockets
from patternhall.server.context import Context

HEADERS = {
    "Server": "Patternhall",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
REFUSAL_SECONDS = 2.0
"""A refusal costs as much as most answers, so only its delay slows a client that ignores it."""
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Authorization, If-None-Match",
    "Access-Control-Max-Age": "7200",
}


class Router(Resource):
    isLeaf = True

    def __init__(self, context: Context, sockets: GameSockets, routes: Sequence[Route]) -> None:
        super().__init__()
        self._context, self._sockets = context, sockets
        self._upgrade = WebSocketResource(sockets)
        self._routes = [(re.compile(route.path), route) for route in routes]

    def render(self, raw: Any) -> int:
        if raw.path == b"/ws" and raw.method == b"GET" and raw.getHeader(b"Upgrade"):
            self._upgrade.render(raw)
            raw.channel = None  # Both are done with, and would be left as a cycle.
        else:
            self._context.spawn(self._answer(raw))
        return NOT_DONE_YET

    async def _answer(self, raw: Any) -> None:
        lost = raw.notifyFinish().addErrback(lambda _: None)
        header = partial(_header, raw)
        peer = raw.getClientAddress().host
        address = self._sockets.door.proxies.client(peer, header("X-Forwarded-For"))
        response = await self._route(
            Request(raw.method.decode("latin-1"), raw.path.decode("latin-1"), address, header)
        )
        if lost.called:
            return
        raw.setResponseCode(response.status)
        for name, value in {**HEADERS, **response.headers}.items():
            raw.setHeader(name, value)
        raw.setHeader("Content-Type", response.content_type)
        if response.status not in (204, 304):
            raw.setHeader("Content-Length", str(len(response.body)))
            raw.write(response.body)
        raw.finish()

    async def _route(self, request: Request) -> Response:
        context = self._context
        if refusal := context.rates.http.refusal(request.address):
            context.metrics.refused(refusal.error)
            waited: Deferred[None] = Deferred()
            clock = context.clock
            clock.call_at(clock.now() + REFUSAL_SECONDS, lambda: waited.callback(None))
            await waited
            if request.method == "OPTIONS":  # A browser hides the 429 of a refused preflight.
                return self._shared(request, text("", 204, PREFLIGHT))
            return self._shared(request, refused(refusal))  # It tells nothing of any route.
        context.rates.http.charge(request.address)
        for pattern, route in self._routes:
            if found := pattern.fullmatch(request.path):
                response = await self._serve(route, request, found.groups())
                return self._shared(request, response) if route.cross_origin else response
        return text("there is nothing at this address", 404)

    async def _serve(self, route: Route, request: Request, parts: Sequence[str]) -> Response:
        allow = {"Allow": ", ".join(route.methods)}
        if request.method == "OPTIONS" and route.cross_origin:
            return text("", 204, allow | PREFLIGHT)
        if request.method not in route.methods:
            return text(f"use {route.methods[0]}", 405, allow)
        try:
            return await route.serve(request, *parts)
        except Exception as problem:
            refusal = self._context.as_refusal(problem)
            self._context.metrics.refused(refusal.error)
            return refused(refusal)

    def _shared(self, request: Request, response: Response) -> Response:
        """Add the headers that let other sites read a response.

        `Allow-Credentials` is never among them, so that no other site's page can use our cookie.
        """
        origin, allowed = request.header("Origin").lower(), self._sockets.origins
        headers = {**response.headers, "Vary": "Accept-Encoding, Origin"}
        if not allowed or origin in allowed:
            headers["Access-Control-Allow-Origin"] = origin if allowed else "*"
            headers["Access-Control-Expose-Headers"] = "ETag, Retry-After"
        return response._replace(headers=headers)


def _header(raw: Any, name: str) -> str:
    return b",".join(raw.requestHeaders.getRawHeaders(name.encode(), [])).decode("latin-1")
