"""`/healthz` and `/readyz`."""

from collections.abc import Callable

from patternhall.server.adapters.net.http.exchange import Request, Response, Route, text


def routes(not_ready: Callable[[], str | None]) -> list[Route]:
    async def health(request: Request) -> Response:
        return text("ok")

    async def readiness(request: Request) -> Response:
        why_not = not_ready()
        return text(why_not, 503) if why_not else text("ready")

    return [Route("/healthz", health), Route("/readyz", readiness)]
