"""`/tournaments/CODE.ics`: a tournament's start, for a calendar."""

from datetime import UTC, datetime, timedelta

from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import TournamentListing
from patternhall.server.adapters.net.http.exchange import Request, Response, Route, look_up
from patternhall.server.adapters.net.http.tournament_links import kind_of, link_to, read_listing
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.store.interface import Sql

CALENDAR = "text/calendar; charset=utf-8"
LENGTH = timedelta(hours=1)
"""Nobody knows when a tournament will end, but a calendar draws one without a length as a line."""
COST = 5
"""In look-ups."""


def routes(context: Context) -> list[Route]:
    async def tournament(request: Request, typed: str) -> Response:
        code = ids.tidy(typed)
        link = link_to(context.settings, request, code)
        now = datetime.fromtimestamp(context.clock.wall_ms() // 1000, UTC)

        def work(sql: Sql) -> bytes:
            return _calendar(*read_listing(sql, code), link, now)

        return Response(await look_up(context, request, work, COST), CALENDAR)

    return [Route(r"/tournaments/(.*)\.ics", tournament, cross_origin=True)]


def _calendar(about: TournamentListing, version: int, link: str, now: datetime) -> bytes:
    """Write a calendar of one event. A later version of it replaces the one that was imported."""
    from icalendar import STATUS, Calendar, Event  # Slow to import, and seldom needed.

    if about.starts_at is None:
        raise Refusal("illegal", "this tournament has no start time")
    start = datetime.fromisoformat(about.starts_at)
    called_off = about.status == "over" and not about.round
    event = Event.new(
        uid=f"{about.tournament}@patternhall",
        stamp=now,
        sequence=version,
        summary=about.title,
        description="\n\n".join(filter(None, (about.description, kind_of(about), link))),
        start=start,
        end=start + LENGTH,
        url=link,
        status=STATUS.CANCELLED if called_off else STATUS.CONFIRMED,
    )
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Patternhall//Tournaments//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())
