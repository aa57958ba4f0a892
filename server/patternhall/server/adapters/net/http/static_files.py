"""The web client's files, read once and served from memory.

The page names them under `static/VERSION/`, where the version is a hash of them all. A browser may
keep those for good, and relative imports stay inside that folder with no build step.
"""

import gzip
import hashlib
import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, text

WEB = files("patternhall.server") / "web"
CONTENT_TYPES = {
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
}
FOR_GOOD = "public, max-age=31536000, immutable"
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0\.?0*\s*(,|$))", re.IGNORECASE)


class StaticFile:
    def __init__(self, body: bytes, content_type: str) -> None:
        self._body, self._content_type = body, content_type
        self._zipped = gzip.compress(body, mtime=0)
        self.etag = f'W/"{_digest(body)}"'

    async def serve(self, request: Request, caching: str = "no-cache") -> Response:
        headers = {"ETag": self.etag, "Cache-Control": caching, "Vary": "Accept-Encoding"}
        if self.etag in request.header("If-None-Match"):
            return Response(b"", self._content_type, 304, headers)
        if _TAKES_GZIP.search(request.header("Accept-Encoding")):
            headers["Content-Encoding"] = "gzip"
            return Response(self._zipped, self._content_type, 200, headers)
        return Response(self._body, self._content_type, 200, headers)


class StaticFiles:
    """Serves the web client's files from memory. Nothing else on disk can be asked for."""

    def __init__(self) -> None:
        self._files = dict(_walk(WEB, ""))
        listing = sorted(f"{path} {file.etag}" for path, file in self._files.items())
        self._version = _digest("\n".join(listing).encode())
        self.folder = f"static/{self._version}"
        """Relative to the site's root."""

    def routes(self) -> list[Route]:
        return [Route("/static/(?:([0-9a-f]{16})/)?(.*)", self._serve)]

    async def _serve(self, request: Request, version: str | None, path: str) -> Response:
        """Serve one file.

        A page from another release gets our file, but must not keep it under that version.
        """
        file = self._files.get(path)
        if file is None:
            return text("there is no such file", 404)
        return await file.serve(request, FOR_GOOD if version == self._version else "no-cache")


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:16]


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, StaticFile]]:
    for item in folder.iterdir():
        content_type = CONTENT_TYPES.get(item.name.rpartition(".")[2])
        if item.is_dir():
            yield from _walk(item, f"{path}{item.name}/")
        elif content_type and not item.name.startswith("."):
            yield path + item.name, StaticFile(item.read_bytes(), content_type)
