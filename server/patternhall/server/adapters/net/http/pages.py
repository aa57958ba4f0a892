"""`/`: the web client's one page."""

from string import Template

from patternhall.server.adapters.net.http.exchange import Route
from patternhall.server.adapters.net.http.static_files import WEB, StaticFile, StaticFiles


def routes(static: StaticFiles) -> list[Route]:
    page = Template((WEB / "index.html").read_text("utf-8")).substitute(static=static.folder)
    return [Route("/", StaticFile(page.encode(), "text/html; charset=utf-8").serve)]
