"""The web client's files, read once and served from memory."""

import gzip
import hashlib
import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from twisted.web.server import NOT_DONE_YET

CONTENT_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "json": "application/json",
    "webmanifest": "application/manifest+json",
}
_TAKES_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0\.?0*\s*(,|$))", re.IGNORECASE)


class StaticFile:
    def __init__(self, body: bytes, content_type: str) -> None:
        self._body, self._content_type = body, content_type
        self._zipped = gzip.compress(body, mtime=0)
        self._etag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'

    def render(self, request: Any) -> bytes | int:
        request.setHeader("Content-Type", self._content_type)
        request.setHeader("ETag", self._etag)
        request.setHeader("Cache-Control", "no-cache")
        request.setHeader("Vary", "Accept-Encoding")
        if self._etag.encode() in (request.getHeader(b"If-None-Match") or b""):
            request.setResponseCode(304)
            request.finish()  # An empty body would be announced as the file's length.
            return NOT_DONE_YET
        if _TAKES_GZIP.search(request.getHeader(b"Accept-Encoding") or b""):
            request.setHeader("Content-Encoding", "gzip")
            return self._zipped
        return self._body


def web_client() -> dict[bytes, StaticFile]:
    """By path. Nothing else on disk can be asked for."""
    found = dict(_walk(files("patternhall.server") / "web", "/static"))
    if index := found.pop(b"/static/index.html", None):
        found[b"/"] = index
    return found


def _walk(folder: Traversable, path: str) -> Iterator[tuple[bytes, StaticFile]]:
    for item in folder.iterdir():
        content_type = CONTENT_TYPES.get(item.name.rpartition(".")[2])
        if item.is_dir():
            yield from _walk(item, f"{path}/{item.name}")
        elif content_type and not item.name.startswith("."):
            yield f"{path}/{item.name}".encode(), StaticFile(item.read_bytes(), content_type)
