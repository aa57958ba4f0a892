"""Links to share, such as `/r/ROOM`: a preview for chat apps, and the way to a screen for people.

Chat apps keep a preview and show it to all, so it names no player and says nothing of the play.
Only a listed tournament gives its title and time.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.adapters.net.http.pages import HTML, PICTURE, fill, template
from patternhall.server.adapters.net.http.static_files import StaticFiles
from patternhall.server.adapters.net.http.tournament_links import (
    game_title,
    kind_of,
    read_listing,
    start_in_words,
)
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.rooms.recovery import no_room
from patternhall.server.store import rooms, tournaments
from patternhall.server.store.interface import Sql


class Preview(NamedTuple):
    title: str
    facts: Sequence[str | None] = ()
    """Sentences without their full stops."""


class Shared(NamedTuple):
    screen: str
    invitation: str
    describe: Callable[[Sql, str], Preview]
    """Names what has this code. Raises Refusal."""


def _room(sql: Sql, code: str) -> Preview:
    summary = rooms.summary_of(sql, code)
    if summary is None:
        raise no_room()
    return Preview(game_title(summary.game, summary.mode))


def _tournament(sql: Sql, code: str) -> Preview:
    about, _ = read_listing(sql, code)
    if not about.listed:
        return Preview(kind_of(about))
    return Preview(about.title, (start_in_words(about), kind_of(about)))


def _series(sql: Sql, code: str) -> Preview:
    events = tournaments.of_series(sql, code)
    about, _ = read_listing(sql, events[-1].code if events else code)
    kind = f"{kind_of(about)}s"
    return Preview(about.title, (kind,)) if about.listed else Preview(kind)


SHARED = {
    "r": Shared("room", "Join this game", _room),
    "watch": Shared("watch", "Watch this game", _room),
    "replay": Shared("replay", "See this game again", _room),
    "t": Shared("tournament", "Enter or follow this tournament", _tournament),
    "s": Shared("series", "See the next event and the table of this series", _series),
}
"""By the first part of the path. The web client's `site.js` makes such links."""
PUNCTUATION = r"(?:[^\w/%-]|%[0-9A-Fa-f]{2}){0,16}"
"""What a chat app may take for part of a link, from the sentence around it."""


def routes(context: Context, static: StaticFiles) -> list[Route]:
    settings, page = context.settings, template("preview.html")

    async def preview(request: Request, kind: str, typed: str, slash: str) -> Response:
        shared, code, status = SHARED[kind], ids.tidy(typed), 200
        try:
            about = await look_up(context, request, lambda sql: shared.describe(sql, code))
        except Refusal as refusal:
            # Whatever is wrong, a person goes on to the screen, which can explain it.
            context.metrics.refused(refusal.error)
            about = Preview(settings.site_name)
            status = 404 if refusal.error.code == "no_room" else 200
        root = "../../" if slash else "../"
        invitation = f"{shared.invitation} at {settings.site_name}. No sign-up."
        texts = {
            "name": settings.site_name,
            "title": about.title,
            "description": ". ".join(filter(None, (*about.facts, invitation))),
            "picture": (settings.site_url or root) + PICTURE,
            "static": root + static.folder,
            "screen": f"{root}#/{shared.screen}/{code}",
        }
        return Response(fill(page, texts), HTML, status)

    return [Route(f"/({'|'.join(SHARED)})/([A-Za-z0-9-]{{1,64}})(/?){PUNCTUATION}", preview)]
