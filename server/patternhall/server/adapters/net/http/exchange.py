"""What a route is, what it is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping
from math import ceil
from typing import NamedTuple

import msgspec

from patternhall.protocol.errors import Refusal
from patternhall.server.context import Context
from patternhall.server.store.interface import T, Work

STATUS = {
    "malformed": 400,
    "bad_token": 401,
    "forbidden": 403,
    "no_room": 404,
    "illegal": 404,
    "limit": 429,
}
"""By error code. Any other is 503."""


class Request(NamedTuple):
    method: str
    path: str
    address: str
    """The client's, behind any trusted proxies."""
    header: Callable[[str], str]
    """Empty if there is none of that name."""

    @property
    def bearer_token(self) -> str:
        scheme, _, token = self.header("Authorization").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""


class Response(NamedTuple):
    body: bytes
    content_type: str
    status: int = 200
    headers: Mapping[str, str] = {}


class Route(NamedTuple):
    path: str
    """A regular expression for the whole path. `serve` gets the request, and then its groups."""
    serve: Callable[..., Awaitable[Response]]
    """May raise Refusal, which is sent as JSON."""
    methods: tuple[str, ...] = ("GET", "HEAD")
    cross_origin: bool = False
    """Whether pages of the allowed origins may read it. Such a route must ignore cookies."""


def text(line: str, status: int = 200, headers: Mapping[str, str] = {}) -> Response:
    return Response(line.encode() + b"\n", "text/plain; charset=utf-8", status, headers)


def json(value: object, status: int = 200, headers: Mapping[str, str] = {}) -> Response:
    return Response(msgspec.json.encode(value), "application/json", status, headers)


def refused(refusal: Refusal) -> Response:
    error, headers = refusal.error, {}
    if error.code == "bad_token":
        headers["WWW-Authenticate"] = "Bearer"
    if error.retry_ms:
        headers["Retry-After"] = str(ceil(error.retry_ms / 1000))
    return json(error, STATUS.get(error.code, 503), headers)


async def look_up(context: Context, request: Request, work: Work[T], cost: int = 1) -> T:
    """Read what a code names, at the address's cost. `no_room` counts as a wrong guess."""
    try:
        return await context.lookups.read(request.address, work, cost, guess=True)
    except Refusal as refusal:
        if refusal.error.code == "no_room":
            context.rates.wrong_codes.charge(request.address)
        raise
