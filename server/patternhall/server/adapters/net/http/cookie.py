"""`/account/cookie`: a second home for the web client's token, as Safari erases what scripts store.

The cookie proves nothing to any other route, nor to the socket. This route alone reads it, and only
for a request with a header that no other origin may send, since it grants no CORS.
"""

import re

from patternhall.protocol.errors import Refusal
from patternhall.protocol.requests import TOKEN_PATTERN
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, json, text

PAGE_HEADER = "Patternhall-Page"
"""Holds the page's origin. Behind a proxy, nothing else is sure to have its scheme and port."""
LIFE_SECONDS = 400 * 86_400
"""The most that browsers allow. Each visit starts it again."""
_TOKENS = rf"{TOKEN_PATTERN}(?:\.{TOKEN_PATTERN}){{0,8}}"
"""The one in use, and after it those that the browser has set aside."""
_ORIGIN = re.compile(r"(https?)://.*?(?::([0-9]{1,5}))?")


def routes() -> list[Route]:
    return [Route("/account/cookie", _serve, methods=("GET", "PUT", "DELETE"))]


async def _serve(request: Request) -> Response:
    origin = _ORIGIN.fullmatch(request.header(PAGE_HEADER))
    if origin is None or request.header("Sec-Fetch-Site") not in ("", "same-origin"):
        raise Refusal("forbidden", "the cookie is for this site's own page")
    secure, port = origin[1] == "https", origin[2] or ""
    name = f"{'__Secure-' * secure}patternhall{port}"  # All ports of a host share their cookies.
    if request.method == "GET":
        found = re.search(rf"(?:^|[;,])\s*{name}=({_TOKENS})", request.header("Cookie"))
        return json({"token": found and found[1]})
    token, seconds = (request.bearer_token, LIFE_SECONDS) if request.method == "PUT" else ("", 0)
    if seconds and not re.fullmatch(_TOKENS, token):
        raise Refusal("malformed", "give the token as `Authorization: Bearer TOKEN`")
    # With no Path, a browser takes this route's folder, under whatever prefix the site has.
    cookie = f"{name}={token}; Max-Age={seconds}; HttpOnly; SameSite=Strict{'; Secure' * secure}"
    return text("", 204, {"Set-Cookie": cookie})
