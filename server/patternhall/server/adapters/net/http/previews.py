"""Links to share, such as `/r/ROOM`: a preview for chat apps, and the way to a screen for people.

Chat apps keep a preview and show it to all, so it names no player and says nothing of the play.
"""

from collections.abc import Callable
from typing import NamedTuple

from patternhall.engine.catalogue import NAMES
from patternhall.protocol.errors import Refusal
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.adapters.net.http.pages import HTML, PICTURE, fill, template
from patternhall.server.adapters.net.http.static_files import StaticFiles
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.rooms.recovery import no_room
from patternhall.server.store import rooms, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments.saved import decode_summary


class Shared(NamedTuple):
    screen: str
    invitation: str
    describe: Callable[[Sql, str], str]
    """Names what has this code. Raises Refusal."""


def _room(sql: Sql, code: str) -> str:
    summary = rooms.summary_of(sql, code)
    if summary is None:
        raise no_room()
    return _title(summary.game, summary.mode)


def _tournament(sql: Sql, code: str) -> str:
    summary = tournaments.summary_of(sql, code)
    if summary is None:
        raise no_room()
    plan = decode_summary(summary).plan
    return f"{_title(plan.game, plan.format)} tournament"


def _title(game: str, way: str) -> str:
    return f"{NAMES.get(game, game)} · {way.replace('-', ' ').title()}"


SHARED = {
    "r": Shared("room", "Join this game", _room),
    "watch": Shared("watch", "Watch this game", _room),
    "replay": Shared("replay", "See this game again", _room),
    "t": Shared("tournament", "Enter or follow this tournament", _tournament),
}
"""By the first part of the path. The web client's `site.js` makes such links."""
PUNCTUATION = r"(?:[^\w/%-]|%[0-9A-Fa-f]{2}){0,16}"
"""What a chat app may take for part of a link, from the sentence around it."""


def routes(context: Context, static: StaticFiles) -> list[Route]:
    settings, page = context.settings, template("preview.html")

    async def preview(request: Request, kind: str, typed: str, slash: str) -> Response:
        shared, code, status = SHARED[kind], ids.tidy(typed), 200
        try:
            title = await look_up(context, request, lambda sql: shared.describe(sql, code))
        except Refusal as refusal:
            # Whatever is wrong, a person goes on to the screen, which can explain it.
            context.metrics.refused(refusal.error)
            title, status = settings.site_name, 404 if refusal.error.code == "no_room" else 200
        root = "../../" if slash else "../"
        texts = {
            "name": settings.site_name,
            "title": title,
            "description": f"{shared.invitation} at {settings.site_name}. No sign-up.",
            "picture": (settings.site_url or root) + PICTURE,
            "static": root + static.folder,
            "screen": f"{root}#/{shared.screen}/{code}",
        }
        return Response(fill(page, texts), HTML, status)

    return [Route(f"/({'|'.join(SHARED)})/([A-Za-z0-9-]{{1,64}})(/?){PUNCTUATION}", preview)]
