"""Fetches a finished game's record, through any outage."""

import asyncio
import urllib.request
from http.client import HTTPException
from random import Random
from urllib.error import HTTPError

from patternhall.tools.soak.connection import Dropped, limit_named
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.retry import through_outages
from patternhall.tools.soak.violation import Halt
from patternhall.tools.verify import MAX_BYTES

FETCH_SECONDS = 10
_TRY_AGAIN = {429, 502, 503, 504}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


async def fetch_record(dialer: Dialer, room: str, token: str | None, rng: Random) -> bytes:
    async def attempt() -> bytes:
        base = "http" + dialer.target.url(rng).removeprefix("ws").removesuffix("/ws")
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(f"{base}/records/{room}", None, headers)
        try:
            return await asyncio.to_thread(_download, request)
        except HTTPError as refusal:
            with refusal:
                if refusal.code == 429:
                    dialer.refused(limit_named(refusal.read(1000).decode(errors="replace")))
            status = f"{refusal.code} {refusal.reason}"
            if refusal.code not in _TRY_AGAIN:
                raise Halt("record", f"the game is over, but its record gets {status}") from None
            raise Dropped(status) from None
        except (OSError, HTTPException) as problem:
            raise Dropped(str(problem)) from None

    return await through_outages(attempt)


def _download(request: urllib.request.Request) -> bytes:
    with _DIRECT.open(request, timeout=FETCH_SECONDS) as reply:
        data: bytes = reply.read(MAX_BYTES + 1)
        # A bounded read does not complain when the server dies half-way.
        if reply.length and len(data) <= MAX_BYTES:
            raise ConnectionError("the record was cut short")
        return data
